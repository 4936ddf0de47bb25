# What the headers of the precise interface promise, under each policy.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(precise_tests ${sources})
target_link_libraries(precise_tests PRIVATE test_suite lucidgc::lucidgc)
target_compile_options(precise_tests PRIVATE -fno-strict-aliasing)

list(FILTER sources EXCLUDE REGEX "/runtime\\.c$")
foreach(source ${sources})
    get_filename_component(topic ${source} NAME_WE)
    add_test(NAME precise.${topic} COMMAND precise_tests ${topic})
    set_tests_properties(precise.${topic} PROPERTIES ENVIRONMENT LUCIDGC_OPTIONS= LABELS lucidgc TIMEOUT 600)
endforeach()
