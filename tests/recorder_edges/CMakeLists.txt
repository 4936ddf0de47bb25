# The recorder where it meets threads, signals, descriptors and the end of a process.

add_executable(recorder_edges_boehm_tests boehm.c)
target_include_directories(recorder_edges_boehm_tests PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(recorder_edges_boehm_tests PRIVATE test_suite gc)
add_executable(recorder_edges_precise_tests precise.c ../precise/runtime.c)
target_link_libraries(recorder_edges_precise_tests PRIVATE test_suite lucidgc::lucidgc)
target_compile_options(recorder_edges_precise_tests PRIVATE -fno-strict-aliasing)

foreach(door boehm precise)
    add_collector_test(recorder_edges.${door} lucidgc COMMAND recorder_edges_${door}_tests)
endforeach()
