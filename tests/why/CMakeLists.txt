# why: on generated dumps, on planted leaks, and against other readers.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(source ${PROJECT_SOURCE_DIR}/src)
add_executable(why_tree tree.c ${source}/cli/command.c ${source}/cli/why/dominators.c ${source}/cli/why/progress.c
                        ${source}/formats/reading/heapsnapshot.c ${source}/formats/reading/heapsnapshot_tables.c)
target_include_directories(why_tree PRIVATE ${source})
target_include_directories(why_tree SYSTEM PRIVATE ${YAJL_INCLUDE_DIRECTORY})
target_link_libraries(why_tree PRIVATE ${YAJL_LIBRARY})
add_executable(why_generate generate.c)

set(environment BUILD_DIRECTORY=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
                TREE=$<TARGET_FILE:why_tree> GENERATE=$<TARGET_FILE:why_generate>)
file(GLOB scripts CONFIGURE_DEPENDS test_why_*.py)
foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_why_(.*)\\.py" "\\1" topic ${script})
    add_test(NAME why.${topic} COMMAND Python3::Interpreter -B ${script} -v)
    set_tests_properties(why.${topic} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()

# Only for the linters, which need its compile command. The test builds it as a user would.
add_library(why_leak OBJECT EXCLUDE_FROM_ALL leak.c)
