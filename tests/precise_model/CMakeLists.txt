# The seeded graph model of the precise interface. To try other graphs, configure with -DMODEL_SEED=N.
# The target model_seeds runs 1,000 seeds under each short-pause policy, of which the tests are a sample.

set(MODEL_SEED 1 CACHE STRING "The first seed of the graph model's runs")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(precise_model ${sources})
target_link_libraries(precise_model PRIVATE lucidgc::lucidgc Threads::Threads)
target_include_directories(precise_model PRIVATE ..)
target_compile_options(precise_model PRIVATE -fno-strict-aliasing)

set(seed ${MODEL_SEED})
macro(add_precise_run name options)
    add_test(NAME precise_model.${name} COMMAND precise_model seed=${seed} ${ARGN})
    set_tests_properties(precise_model.${name} PROPERTIES
                         ENVIRONMENT "LUCIDGC_OPTIONS=${options}" LABELS lucidgc TIMEOUT 600)
    math(EXPR seed "${seed} + 1")
endmacro()

set(checked verify,poison,off-heap-from=1m)
set(low_tags tagging=1)
set(nan_boxing tagging=2)
set(brief visits=20 steps=60 roots=24 chain=8 largest-kib=64)
set(wide visits=3 steps=20000 roots=20000)
set(crowd threads=16 islands=6 visits=5 steps=300 roots=48)
set(tight steps=500 chain=600 roots=400 largest-kib=100 min-failures=1 min-moved=2000)

add_precise_run(gencon "" visits=25 largest-kib=9000 min-moved=2000)
add_precise_run(gencon_mixed "" conservative=1 ${low_tags} min-moved=2000)
add_precise_run(gencon_verified ${checked} ${nan_boxing} min-moved=2000)
add_precise_run(gencon_verified_mixed ${checked} conservative=1 min-moved=2000)
add_precise_run(gencon_constant ${checked},collect-every=1 ${brief} min-cycles=500 min-moved=100)
add_precise_run(gencon_compacting poison,compact=always ${low_tags} min-moved=2000)
add_precise_run(gencon_tiny_nursery poison,nursery=256k,max-tenure=2 conservative=1 ${nan_boxing} min-moved=2000)
add_precise_run(gencon_tight poison,max-heap=3m ${tight} visits=12)
add_precise_run(gencon_tight_threads gc-threads=4,max-heap=4m ${tight} threads=4 islands=3 visits=3 conservative=1)
add_precise_run(gencon_one_worker gc-threads=1 ${wide} min-moved=20000)
add_precise_run(gencon_four_workers gc-threads=4,poison,compact=always ${wide} ${low_tags} min-moved=20000)
add_precise_run(gencon_threads gc-threads=4 ${crowd} min-moved=1000)
add_precise_run(gencon_threads_mixed ${checked} ${crowd} conservative=1 min-moved=500)

set(flat policy=optthruput)
add_precise_run(optthruput ${flat} min-moved=1000)
add_precise_run(optthruput_compacting ${flat},${checked},compact=always ${nan_boxing} min-moved=2000)
add_precise_run(optthruput_mixed ${flat},poison,compact=always conservative=1 ${low_tags} min-moved=1000)
add_precise_run(optthruput_constant ${flat},${checked},collect-every=1,compact=always ${brief} min-cycles=500)
add_precise_run(optthruput_tight ${flat},poison,max-heap=3m ${tight} visits=12)
add_precise_run(optthruput_threads ${flat},gc-threads=4,compact=always ${crowd} min-moved=1000)

add_precise_run(nogc policy=nogc,verify conservative=1 threads=2 visits=10)

# Without verify, so that it is the model that notices.
add_precise_run(notices_a_missed_barrier poison omit=1)
set_tests_properties(precise_model.notices_a_missed_barrier PROPERTIES
                     PASS_REGULAR_EXPRESSION "model fault.*pair [0-9]+ .* is lost")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(run_seeds Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run_seeds.py $<TARGET_FILE:precise_model>)
foreach(policy optavgpause gencon balanced metronome)
    add_test(NAME precise_model.${policy}_seeds COMMAND ${run_seeds} ${policy} --first ${MODEL_SEED} --seeds 25)
    add_test(NAME precise_model.${policy}_needs_each_barrier COMMAND ${run_seeds} ${policy} --omit-barriers)
    set_tests_properties(precise_model.${policy}_seeds precise_model.${policy}_needs_each_barrier PROPERTIES
                         LABELS lucidgc TIMEOUT 600)
endforeach()
add_custom_target(model_seeds COMMAND ${run_seeds} --first ${MODEL_SEED} USES_TERMINAL)
add_dependencies(model_seeds precise_model)
