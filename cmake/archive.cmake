# The static libraries: liblucidgc.a (target "lucidgc::static"), and libgc.a with its bdw-gc.pc.

# Hidden visibility means nothing to a static link. So the engine and a door become one object, in which the
# hidden names can be made local and cannot clash with a program's. Section groups are dissolved because the
# final link may discard a group, and a local name cannot follow it to the copy that is kept.
# The further arguments are object libraries.
function(lucidgc_add_archive target name folder)
    # All code goes between two names, by which stack traces tell the library's frames from the program's.
    set(script ${PROJECT_BINARY_DIR}/archive.ld)
    file(CONFIGURE OUTPUT ${script} CONTENT [[
SECTIONS {
    .text 0 : {
        HIDDEN(lucidgc_code_start = .);
        *(.text.unlikely .text.unlikely.*)
        *(.text .text.*)
        HIDDEN(lucidgc_code_end = .);
    }
}
]])
    set(partial_link_options -r -nostdlib -Wl,--force-group-allocation -T ${script})
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # Machine code even from link-time optimised objects, whose names objcopy cannot change.
        list(APPEND partial_link_options -flinker-output=nolto-rel)
    endif()
    list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE parts)
    set(whole ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(
        OUTPUT ${whole}
        COMMAND ${CMAKE_C_COMPILER} ${partial_link_options} -o ${whole} ${parts}
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${whole}
        DEPENDS ${ARGN} ${parts} ${script}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${target} STATIC ${whole})
    set_target_properties(${target} PROPERTIES
        LINKER_LANGUAGE C OUTPUT_NAME ${name} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endfunction()

lucidgc_add_archive(lucidgc_static lucidgc lib lucidgc_engine lucidgc_precise_door)
add_library(lucidgc::static ALIAS lucidgc_static)
target_include_directories(lucidgc_static INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

if(LUCIDGC_DROP_IN)
    lucidgc_add_archive(gc_static gc lib/lucidgc lucidgc_engine lucidgc_boehm_door)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/bdw-gc.pc ${PROJECT_BINARY_DIR}/lib/lucidgc/bdw-gc.pc COPYONLY)
endif()
