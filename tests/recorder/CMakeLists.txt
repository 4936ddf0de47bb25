# The recorder's files, read by the JDK and by xmllint.
#   LUCIDGC_TEST_JDKS              the homes of more JDKs than the one on PATH, separated by colons
#   LUCIDGC_TEST_VERBOSEGC_SCHEMA  OMR's schema.xsd

find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_library(recorder_steps OBJECT client/main.c client/heap.c client/process.c client/recording.c
                                  client/reports.c client/threads.c)
target_include_directories(recorder_steps PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(recorder_steps PUBLIC _GNU_SOURCE)
# The tests look for the client's functions in stack traces.
target_compile_options(recorder_steps PUBLIC -fno-optimize-sibling-calls)
target_link_libraries(recorder_steps PUBLIC Threads::Threads)

add_executable(recorder_precise client/precise.c)
target_link_libraries(recorder_precise PRIVATE recorder_steps lucidgc::lucidgc)

# As with users' programs, it is the command or LD_LIBRARY_PATH that leads it to our library.
add_executable(recorder_boehm client/boehm.c)
target_link_libraries(recorder_boehm PRIVATE recorder_steps gc)
set_target_properties(recorder_boehm PROPERTIES SKIP_BUILD_RPATH ON)

file(GLOB scripts CONFIGURE_DEPENDS test_recorder_*.py)
foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_recorder_(.*)\\.py" "recorder.\\1" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} -v)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR}")
endforeach()
