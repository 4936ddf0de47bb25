# The reading of cgroup limits, from files that the test makes up.

add_executable(resources_tests resources.c ${PROJECT_SOURCE_DIR}/src/os/resources.c)
target_include_directories(resources_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(resources_tests PRIVATE cmocka)
add_test(NAME resources COMMAND resources_tests)
