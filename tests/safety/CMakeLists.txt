# What lucidgc promises beyond Boehm's documented behaviour.

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(late_loading|paging)\\.c$")
add_executable(safety_tests ${sources})
target_link_libraries(safety_tests PRIVATE test_suite test_collector)

foreach(source ${sources})
    get_filename_component(topic ${source} NAME_WE)
    add_collector_test(safety.${topic} lucidgc COMMAND safety_tests ${topic})
endforeach()

# Not linked with the collector, because it opens and closes it.
add_executable(late_loading_tests late_loading.c)
target_link_libraries(late_loading_tests PRIVATE test_suite)
add_collector_test(safety.late_loading lucidgc COMMAND late_loading_tests)

# Apart, because it replaces functions of libc.
add_executable(paging_tests paging.c)
target_link_libraries(paging_tests PRIVATE test_suite test_collector)
add_collector_test(safety.paging lucidgc COMMAND paging_tests)
