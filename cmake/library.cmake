# The engine and its Boehm door: the objects (target "engine") and libgc.so.1 (target "gc").

set(engine_sources)
foreach(layer os events heap trace policy observe options api boehm)
    file(GLOB layer_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${layer}/*.c)
    list(APPEND engine_sources ${layer_sources})
endforeach()

add_library(engine OBJECT ${engine_sources})
target_include_directories(engine PUBLIC ${PROJECT_SOURCE_DIR}/src)
set_target_properties(engine PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
# Unwind tables: clients throw through the library from their out-of-memory callbacks.
# -fno-strict-aliasing: the collector reads every object as words.
target_compile_options(engine PRIVATE -fno-plt -fno-semantic-interposition -fno-strict-aliasing
                                      -fasynchronous-unwind-tables)

add_library(gc SHARED $<TARGET_OBJECTS:engine>)
set_target_properties(gc PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lucidgc)
# now: the lazy binder needs kilobytes of stack and the loader's locks.
# nodelete: helper threads and the signal handler outlive a dlclose.
target_link_options(gc PRIVATE LINKER:-z,now LINKER:-z,nodelete LINKER:-z,defs LINKER:-Bsymbolic-functions)
# Debian's library exports the linker's _end too.
target_link_options(gc PRIVATE LINKER:--undefined=_end)

# The slow paths of allocation cross several layers.
include(CheckIPOSupported)
check_ipo_supported(RESULT can_optimise_at_link_time)
if(can_optimise_at_link_time AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set_target_properties(engine gc PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
endif()
