# The seeded graph model. To try other graphs, configure with -DMODEL_SEED=N.

set(MODEL_SEED 1 CACHE STRING "The first seed of the graph model's runs")

add_executable(model_test audit.c graph.c main.c node.c)
target_link_libraries(model_test PRIVATE test_collector)

set(seed ${MODEL_SEED})
macro(add_model_run name collector options)
    add_collector_test(model.${name} ${collector} OPTIONS "${options}" COMMAND model_test seed=${seed} ${ARGN})
    math(EXPR seed "${seed} + 1")
endmacro()

set(large roots=16384 rounds=2 steps=80000 min-live-mib=30)

# On Boehm, to show that the model itself is right. Boehm keeps a disappearing link inside some typed
# arrays, and after GC_free it clears a word of whatever reuses the memory.
add_model_run(reference boehm "" threads=2 free-typed-arrays=0)

add_model_run(default lucidgc "")
add_model_run(base_pointers lucidgc verify interior-pointers=0)
add_model_run(verified lucidgc verify,poison)
add_model_run(constant lucidgc verify,poison,collect-every=32k rounds=2 steps=15000 min-collections=100)
add_model_run(small_heap lucidgc verify,max-heap=48m)
add_model_run(one_marker lucidgc gc-threads=1 ${large})
add_model_run(four_markers lucidgc gc-threads=4,verify ${large})
add_model_run(threads lucidgc gc-threads=4 threads=24 rounds=2 steps=4000 roots=64)
add_model_run(threads_constant lucidgc verify,poison,collect-every=128k threads=8 rounds=2 steps=4000 roots=64 min-collections=50)
add_model_run(nogc lucidgc policy=nogc collects=0 rounds=2)
