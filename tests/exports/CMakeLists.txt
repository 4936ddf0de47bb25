add_executable(exports_tests elf_file.c exports.c)
target_compile_definitions(exports_tests PRIVATE BOEHM_LIBRARY="${BOEHM_LIBRARY}")
target_link_libraries(exports_tests PRIVATE test_suite)
add_collector_test(exports lucidgc COMMAND exports_tests)
