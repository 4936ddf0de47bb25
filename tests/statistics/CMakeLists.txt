# The allocation statistics, through both doors and under each of their policies, on the harness of the
# management tests. The tests in shared/ are compiled once and linked into both programs.

set(management ../management)
file(GLOB shared_sources CONFIGURE_DEPENDS ${management}/harness/*.c harness/*.c shared/*.c)
add_library(statistics_shared OBJECT ${shared_sources})
target_include_directories(statistics_shared PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(statistics_shared PUBLIC test_suite)

function(add_statistics_tests door library)
    file(GLOB sources CONFIGURE_DEPENDS ${door}/*.c ${management}/${door}/door.c ${management}/${door}/runtime.c)
    add_executable(statistics_${door}_tests ${sources})
    target_link_libraries(statistics_${door}_tests PRIVATE statistics_shared ${library})
    foreach(policy ${ARGN})
        set(name statistics.${door}.${policy})
        add_collector_test(${name} lucidgc COMMAND statistics_${door}_tests)
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TESTED_POLICY=${policy})
    endforeach()
endfunction()

add_statistics_tests(precise lucidgc::lucidgc gencon optthruput nogc)
add_statistics_tests(boehm gc optthruput nogc)

# With verify, a histogram that differs from the pools' own counts ends the program.
add_collector_test(statistics.model lucidgc OPTIONS verify,allocation-statistics,large-object-area,collect-every=512k
                   COMMAND model_test seed=1 threads=4 rounds=2 steps=8000)
add_collector_test(statistics.precise_model lucidgc OPTIONS verify,allocation-statistics,off-heap-from=1m,max-heap=6m
                   COMMAND precise_model seed=1 threads=2 conservative=1 visits=8 largest-kib=100)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(class Text Jfr)
    string(TOLOWER statistics.${class} name)
    add_collector_test(${name} lucidgc COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_report.py -v ${class})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PROGRAMS=$<TARGET_FILE_DIR:statistics_boehm_tests>)
    set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
endforeach()
