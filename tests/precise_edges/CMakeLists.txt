# The precise interface where two of its parts meet, or something runs out. It shares the runtime of ../precise.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(precise_edges_tests ${sources} ../precise/runtime.c)
target_link_libraries(precise_edges_tests PRIVATE test_suite lucidgc::lucidgc)
target_compile_options(precise_edges_tests PRIVATE -fno-strict-aliasing)

list(FILTER sources EXCLUDE REGEX "/open_cycle\\.c$")
foreach(source ${sources})
    get_filename_component(topic ${source} NAME_WE)
    add_test(NAME precise_edges.${topic} COMMAND precise_edges_tests ${topic})
    set_tests_properties(precise_edges.${topic} PROPERTIES ENVIRONMENT LUCIDGC_OPTIONS= LABELS lucidgc TIMEOUT 600)
endforeach()
