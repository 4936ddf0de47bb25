# The engine and its two doors, as objects, and the shared libraries that they make: liblucidgc.so (target
# "lucidgc::lucidgc") and libgc.so.1 (target "gc").

include(CheckIPOSupported)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT LUCIDGC_SANITIZE)
    check_ipo_supported(RESULT can_optimise_at_link_time LANGUAGES C)
endif()

# The slow paths of allocation cross several layers.
function(lucidgc_optimise_at_link_time target)
    if(can_optimise_at_link_time)
        set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
        if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
            set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
        endif()
    endif()
endfunction()

# The further arguments are folders of src.
function(lucidgc_add_objects target)
    list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_library(${target} OBJECT ${sources})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${target} PRIVATE LUCIDGC_VERSION="${PROJECT_VERSION}")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    # Unwind tables: clients throw through the library from their out-of-memory callbacks.
    # -fno-strict-aliasing: the collector reads every object as words.
    target_compile_options(${target} PRIVATE -fno-plt -fno-semantic-interposition -fno-strict-aliasing
                                             -fasynchronous-unwind-tables)
    lucidgc_optimise_at_link_time(${target})
endfunction()

function(lucidgc_add_shared_library target door)
    add_library(${target} SHARED $<TARGET_OBJECTS:lucidgc_engine> $<TARGET_OBJECTS:${door}>)
    set_target_properties(${target} PROPERTIES ${ARGN})
    target_include_directories(${target} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
    # now: the lazy binder needs kilobytes of stack and the loader's locks.
    # nodelete: helper threads and the signal handler outlive a dlclose.
    target_link_options(${target} PRIVATE LINKER:-z,now LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
    # Clang leaves the thread sanitizer's runtime to the program.
    if(NOT LUCIDGC_SANITIZE MATCHES thread)
        target_link_options(${target} PRIVATE LINKER:-z,defs)
    endif()
    lucidgc_optimise_at_link_time(${target})
endfunction()

set(os_folders os os/unwind os/symbols os/demangle)
lucidgc_add_objects(lucidgc_engine ${os_folders} events formats heap trace policy observe options api)

lucidgc_add_objects(lucidgc_precise_door heap/precise trace/precise policy/precise api/precise)
lucidgc_add_shared_library(lucidgc_shared lucidgc_precise_door
    OUTPUT_NAME lucidgc SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_library(lucidgc::lucidgc ALIAS lucidgc_shared)

if(LUCIDGC_DROP_IN)
    lucidgc_add_objects(lucidgc_boehm_door boehm)
    lucidgc_add_shared_library(gc lucidgc_boehm_door
        SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lucidgc)
    # Debian's library exports the linker's _end too.
    target_link_options(gc PRIVATE LINKER:--undefined=_end)
endif()
