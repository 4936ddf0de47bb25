find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(topic programs errors tutorial)
    add_test(NAME scheme.${topic}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_scheme_${topic}.py -v)
    set_tests_properties(scheme.${topic} PROPERTIES
        ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}" TIMEOUT 300)
endforeach()
