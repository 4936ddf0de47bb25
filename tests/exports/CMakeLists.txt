add_executable(exports_tests elf_file.c exports.c)
target_compile_definitions(exports_tests PRIVATE BOEHM_LIBRARY="${BOEHM_LIBRARY}")
target_link_libraries(exports_tests PRIVATE test_suite)
add_collector_test(exports lucidgc COMMAND exports_tests)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME exports.public COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_public.py -v)
set_tests_properties(exports.public PROPERTIES
    ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}" TIMEOUT 300)
