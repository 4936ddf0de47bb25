find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(topics run obstacles install embedding headers scripts)
if(LUCIDGC_BENCHMARKS)
    list(APPEND topics benchmarks)
endif()
foreach(topic ${topics})
    add_test(NAME cli.${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py -v)
    set_tests_properties(cli.${topic} PROPERTIES
        ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}" TIMEOUT 300)
endforeach()
