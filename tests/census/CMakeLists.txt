# The census, through both doors and under each of their policies, on the harness of the management tests.

set(management ../management)
file(GLOB harness CONFIGURE_DEPENDS ${management}/harness/*.c)

function(add_census_tests door library)
    file(GLOB sources CONFIGURE_DEPENDS *.c ${door}/*.c ${management}/${door}/door.c ${management}/${door}/runtime.c)
    add_executable(census_${door}_tests ${harness} ${sources})
    target_include_directories(census_${door}_tests PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(census_${door}_tests PRIVATE test_suite ${library})
    foreach(policy ${ARGN})
        add_collector_test(census.${door}.${policy} lucidgc COMMAND census_${door}_tests)
        set_property(TEST census.${door}.${policy} APPEND PROPERTY ENVIRONMENT TESTED_POLICY=${policy})
    endforeach()
endfunction()

add_census_tests(precise lucidgc::lucidgc gencon optthruput optavgpause balanced metronome nogc)
add_census_tests(boehm gc optthruput optavgpause gencon nogc)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME census.programs COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_census_programs.py -v)
set_tests_properties(census.programs PROPERTIES TIMEOUT 300 ENVIRONMENT
    "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
