find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB reader_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/formats/reading/*.c)
list(FILTER reader_sources EXCLUDE REGEX "/heapsnapshot[^/]*$")
add_executable(reading_pick pick.c ${reader_sources})
target_include_directories(reading_pick PRIVATE ${PROJECT_SOURCE_DIR}/src)

set(environment BUILD_DIRECTORY=${PROJECT_BINARY_DIR} PICK=$<TARGET_FILE:reading_pick>
                PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" topic ${script})
    add_test(NAME reading.${topic} COMMAND Python3::Interpreter -B ${script} -v)
    set_tests_properties(reading.${topic} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1200 SKIP_RETURN_CODE 77)
endforeach()
