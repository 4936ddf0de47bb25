# top and diff: on generated recordings, on planted leaks, and on HotSpot's files.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(environment BUILD_DIRECTORY=${PROJECT_BINARY_DIR}
                PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/reading)
file(GLOB scripts CONFIGURE_DEPENDS test_top_*.py)
foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_top_(.*)\\.py" "\\1" topic ${script})
    add_test(NAME top.${topic} COMMAND Python3::Interpreter -B ${script} -v)
    set_tests_properties(top.${topic} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()

# Only for the linters, which need its compile command. The test builds it as a user would.
add_library(top_leak OBJECT EXCLUDE_FROM_ALL leak.c)
