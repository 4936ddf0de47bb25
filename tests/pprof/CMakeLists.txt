# Heap profiles, read by protoc and by Go's pprof.
#   LUCIDGC_TEST_PPROF  pprof's executable

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# As with users' programs, it is the command that leads it to our library.
add_executable(pprof_leak leak.c)
target_link_libraries(pprof_leak PRIVATE gc Threads::Threads)
target_compile_options(pprof_leak PRIVATE -g)
set_target_properties(pprof_leak PROPERTIES SKIP_BUILD_RPATH ON)

add_executable(pprof_interpreter interpreter.c)
target_link_libraries(pprof_interpreter PRIVATE lucidgc::lucidgc)

foreach(reader protoc go)
    add_test(NAME pprof.${reader} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pprof_${reader}.py -v)
    set_tests_properties(pprof.${reader} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR}")
endforeach()
