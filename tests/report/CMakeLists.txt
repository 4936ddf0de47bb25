find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(environment BUILD_DIRECTORY=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
                PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/reading)
foreach(topic page leaks processes run browser)
    add_test(NAME report.${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_report_${topic}.py -v)
    set_tests_properties(report.${topic} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()
