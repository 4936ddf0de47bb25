# Threads that meet in the collector, in ways that the thread sanitizer can follow: without signals or fibers.
# They check their results in any build; "make sanitize" also looks for races.

file(GLOB sources CONFIGURE_DEPENDS precise/*.c)
add_executable(races_precise ${sources} ../precise/runtime.c)
target_link_libraries(races_precise PRIVATE test_suite lucidgc::lucidgc)
target_compile_options(races_precise PRIVATE -fno-strict-aliasing)

# The worklist and the helpers, with a graph of its own in place of a heap.
# The linker takes only those and what they need from the archive.
add_library(races_engine STATIC $<TARGET_OBJECTS:lucidgc_engine>)
add_executable(races_worklist worklist.c)
lucidgc_optimise_at_link_time(races_engine)
lucidgc_optimise_at_link_time(races_worklist)
target_include_directories(races_worklist PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(races_worklist PRIVATE test_suite races_engine)

add_test(NAME races.worklist COMMAND races_worklist)
set_tests_properties(races.worklist PROPERTIES LABELS lucidgc TIMEOUT 600)
foreach(source ${sources})
    get_filename_component(topic ${source} NAME_WE)
    add_test(NAME races.${topic} COMMAND races_precise ${topic})
    set_tests_properties(races.${topic} PROPERTIES ENVIRONMENT LUCIDGC_OPTIONS= LABELS lucidgc TIMEOUT 600)
endforeach()
