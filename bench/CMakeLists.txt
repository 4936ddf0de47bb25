# Each benchmark is one source, built once for each allocator as NAME-VARIANT.

find_package(Threads REQUIRED)
find_library(BENCH_BOEHM_LIBRARY gc)
find_library(BENCH_MIMALLOC_LIBRARY mimalloc)
find_path(BENCH_MIMALLOC_INCLUDE_DIR mimalloc.h)

# Builds every benchmark over allocator_VARIANT.h. Further arguments are include directories.
function(add_benchmark_variant variant library)
    foreach(name gcbench quads churn)
        add_executable(${name}-${variant} ${name}.c harness.c)
        target_compile_definitions(${name}-${variant} PRIVATE ALLOCATOR_HEADER="allocator_${variant}.h")
        target_include_directories(${name}-${variant} PRIVATE ${ARGN})
        target_link_libraries(${name}-${variant} PRIVATE ${library} Threads::Threads)
    endforeach()
endfunction()

# Further arguments are sources. account.c needs lucidgc's headers, but finds the hooks at run time.
function(add_collector_benchmark name variant library)
    add_executable(${name}-${variant} ${name}.c account.c harness.c ${ARGN})
    target_compile_definitions(${name}-${variant} PRIVATE ALLOCATOR_HEADER="allocator_${variant}.h")
    target_include_directories(${name}-${variant} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${name}-${variant} PRIVATE ${library} Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

set(latency_sources latency/gaps.c latency/graph.c)

add_benchmark_variant(lgc lucidgc::lucidgc)
add_collector_benchmark(latency lgc lucidgc::lucidgc ${latency_sources})
add_collector_benchmark(fragment lgc lucidgc::lucidgc)
add_executable(scale-precise scale/cases.c scale/precise_door.c)
target_link_libraries(scale-precise PRIVATE lucidgc::lucidgc Threads::Threads)
# Otherwise two slots of a frame are read with one load, which must wait for both stores to reach the cache.
target_compile_options(gcbench-lgc PRIVATE -fno-tree-slp-vectorize)

# These link to the system's libgc.so.1, so that the very same binary runs on ours through LD_LIBRARY_PATH.
if(BENCH_BOEHM_LIBRARY)
    add_benchmark_variant(boehm ${BENCH_BOEHM_LIBRARY})
    add_collector_benchmark(latency boehm ${BENCH_BOEHM_LIBRARY} ${latency_sources})
    add_executable(scale-boehm scale/cases.c scale/boehm_door.c)
    target_include_directories(scale-boehm PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(scale-boehm PRIVATE ${BENCH_BOEHM_LIBRARY} Threads::Threads)
    add_executable(startup-boehm startup.c)
    target_link_libraries(startup-boehm PRIVATE ${BENCH_BOEHM_LIBRARY})
else()
    message(STATUS "Skipping the Boehm benchmarks: libgc-dev is not installed")
endif()

if(BENCH_MIMALLOC_LIBRARY AND BENCH_MIMALLOC_INCLUDE_DIR)
    add_benchmark_variant(mimalloc ${BENCH_MIMALLOC_LIBRARY} ${BENCH_MIMALLOC_INCLUDE_DIR})
else()
    message(STATUS "Skipping the mimalloc benchmarks: libmimalloc-dev is not installed")
endif()
