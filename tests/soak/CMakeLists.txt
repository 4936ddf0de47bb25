# Everything at once, for a long time: "make soak". The test is a few seconds of it.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_library(soak_chores OBJECT
            chain.c chores.c fibers.c forks.c library.c main.c signals.c table.c threads.c)
target_include_directories(soak_chores PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_compile_options(soak_chores PUBLIC -fno-strict-aliasing)
target_link_libraries(soak_chores PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_executable(soak_boehm boehm_door.c)
target_link_libraries(soak_boehm PRIVATE soak_chores test_basics ${BOEHM_LIBRARY})
add_executable(soak_precise precise_door.c)
target_link_libraries(soak_precise PRIVATE soak_chores lucidgc::lucidgc)
add_custom_target(soak_programs DEPENDS soak_boehm soak_precise test_plugin)

add_test(NAME soak.brief COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/soak --minutes 0)
set_tests_properties(soak.brief PROPERTIES ENVIRONMENT BUILD_DIRECTORY=${PROJECT_BINARY_DIR} LABELS lucidgc
                     TIMEOUT 600)
