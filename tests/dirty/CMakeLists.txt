# optavgpause and gencon for Boehm's objects, on this kernel and on one that cannot track written pages.
# The target boehm_model_seeds runs the graph model with 1,000 seeds under each.

add_library(kernel_mock MODULE kernel_mock.c)
target_link_libraries(kernel_mock PRIVATE ${CMAKE_DL_LIBS})

add_executable(dirty_tests checkpoint.c fallback.c forks.c harness.c interrupted.c marks.c policies.c writes.c
                           ../support/batch.c ../support/collector.c ../support/fiber.c)
target_include_directories(dirty_tests PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(dirty_tests PRIVATE test_suite gc)
target_compile_options(dirty_tests PRIVATE -fno-strict-aliasing)
add_dependencies(dirty_tests kernel_mock)

set(MODEL_SEED 1 CACHE STRING "The first seed of the graph model's runs")
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(run_seeds Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run_model_seeds.py $<TARGET_FILE:model_test>
              $<TARGET_FILE:gc>)

foreach(policy optavgpause gencon)
    add_collector_test(dirty.${policy} lucidgc COMMAND dirty_tests)
    add_collector_test(dirty.${policy}.old_kernel lucidgc COMMAND dirty_tests)
    set_property(TEST dirty.${policy} dirty.${policy}.old_kernel APPEND PROPERTY ENVIRONMENT TESTED_POLICY=${policy})
    set_property(TEST dirty.${policy}.old_kernel APPEND PROPERTY ENVIRONMENT MOCKED_KERNEL=old
                 LD_PRELOAD=$<TARGET_FILE:kernel_mock>)
    add_collector_test(dirty.${policy}.seeds lucidgc COMMAND ${run_seeds} ${policy} --first ${MODEL_SEED} --seeds 12)
    add_collector_test(dirty.${policy}.needs_written_pages lucidgc
                       COMMAND ${run_seeds} ${policy} --blind $<TARGET_FILE:kernel_mock>)
endforeach()

add_custom_target(boehm_model_seeds COMMAND ${run_seeds} --first ${MODEL_SEED} USES_TERMINAL)
add_dependencies(boehm_model_seeds model_test gc)
