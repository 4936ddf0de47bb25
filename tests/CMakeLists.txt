# Black-box tests. They are linked against the system's libgc, as users' programs are, and LD_LIBRARY_PATH
# chooses the collector that they run on.

find_package(Threads REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(BOEHM_LIBRARY gc REQUIRED)
get_filename_component(boehm_directory ${BOEHM_LIBRARY} DIRECTORY)
set(lucidgc_directory ${PROJECT_BINARY_DIR}/lib/lucidgc)

# add_collector_test(NAME boehm|lucidgc [OPTIONS lucidgc-options] COMMAND program arguments...)
function(add_collector_test name collector)
    cmake_parse_arguments(PARSE_ARGV 2 test "" OPTIONS COMMAND)
    set(directory ${${collector}_directory})
    set(environment LD_LIBRARY_PATH=${directory} TESTED_LIBRARY=${directory}/libgc.so.1
                    LUCIDGC_OPTIONS=${test_OPTIONS})
    add_test(NAME ${name} COMMAND ${test_COMMAND})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS ${collector} TIMEOUT 600)
endfunction()

# Every folder here that has a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(suite_directory ${suite} DIRECTORY)
    add_subdirectory(${suite_directory})
endforeach()
