find_library(CMOCKA_LIBRARY cmocka REQUIRED)

add_executable(options_test options_test.c)
target_link_libraries(options_test PRIVATE options ${CMOCKA_LIBRARY})
add_test(NAME options COMMAND options_test)
