add_library(test_basics STATIC assertions.c library.c process.c)
target_include_directories(test_basics PUBLIC ..)
target_link_libraries(test_basics PUBLIC ${CMOCKA_LIBRARY} ${CMAKE_DL_LIBS} Threads::Threads)
# The lazy binder would spill registers onto the stack, and needs more of it than the smallest stacks have.
target_link_options(test_basics INTERFACE LINKER:-z,now)

add_library(test_suite STATIC suite.c)
target_link_libraries(test_suite PUBLIC test_basics)

add_library(test_plugin MODULE plugin.c)
target_include_directories(test_plugin PRIVATE ..)

add_library(test_collector STATIC batch.c collector.c fiber.c finalization.c warnings.c worker.c)
target_link_libraries(test_collector PUBLIC test_basics ${BOEHM_LIBRARY})
target_compile_definitions(test_collector INTERFACE PLUGIN_PATH="$<TARGET_FILE:test_plugin>")
target_compile_options(test_collector PUBLIC -fno-strict-aliasing)
add_dependencies(test_collector test_plugin)
