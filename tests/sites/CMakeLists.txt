# Allocation sites, through both doors and under each of their policies, on the harness of the management
# tests. The tests in shared/ are compiled once and linked into both programs.
#   LUCIDGC_TEST_JDKS  the homes of JDKs that have "jfr view", separated by colons

set(management ../management)
file(GLOB shared_sources CONFIGURE_DEPENDS ${management}/harness/*.c harness/*.c shared/*.c)
add_library(sites_shared OBJECT ${shared_sources})
target_include_directories(sites_shared PUBLIC ${PROJECT_SOURCE_DIR}/include)
# The tests look for their own functions in stacks.
target_compile_options(sites_shared PUBLIC -fno-optimize-sibling-calls)
target_link_libraries(sites_shared PUBLIC test_suite m)

function(add_sites_tests door library)
    file(GLOB sources CONFIGURE_DEPENDS ${door}/*.c ${management}/${door}/door.c ${management}/${door}/runtime.c)
    add_executable(sites_${door}_tests ${sources})
    target_link_libraries(sites_${door}_tests PRIVATE sites_shared ${library})
    foreach(policy ${ARGN})
        set(name sites.${door}.${policy})
        add_collector_test(${name} lucidgc COMMAND sites_${door}_tests)
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TESTED_POLICY=${policy})
    endforeach()
endfunction()

add_sites_tests(precise lucidgc::lucidgc gencon optthruput optavgpause balanced metronome nogc)
add_sites_tests(boehm gc optthruput optavgpause gencon nogc)

add_executable(sites_chance_test chance.c ${PROJECT_SOURCE_DIR}/src/events/chance.c)
target_include_directories(sites_chance_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sites_chance_test PRIVATE test_basics m)
add_test(NAME sites.chance COMMAND sites_chance_test)

# So short a distance cuts nearly every window, list and batch, and the models notice a cell given out twice.
add_collector_test(sites.model lucidgc OPTIONS sites,sample-interval=700,collect-every=512k
                   COMMAND model_test seed=1 threads=4 rounds=2 steps=8000)
add_collector_test(sites.model_verified lucidgc OPTIONS verify,allocation-statistics,sites,sample-interval=3k
                   COMMAND model_test seed=2 threads=4 rounds=2 steps=8000)
add_collector_test(sites.precise_model lucidgc OPTIONS sites,sample-interval=700,off-heap-from=1m,max-heap=6m
                   COMMAND precise_model seed=1 threads=2 conservative=1 visits=8 largest-kib=100)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(class Events Views)
    string(TOLOWER sites.${class} name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_sites.py -v ${class})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/recorder")
endforeach()
