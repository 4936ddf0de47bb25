# libgc.a (target "archive") and bdw-gc.pc, for programs that choose lucidgc when they are linked.

set(library_folder ${PROJECT_BINARY_DIR}/lib/lucidgc)

# Hidden visibility means nothing to a static link. So the engine becomes one object, in which the hidden
# names can be made local and cannot clash with a program's. Section groups are dissolved because the final
# link may discard a group, and a local name cannot follow it to the copy that is kept.
set(partial_link_options -r -nostdlib -Wl,--force-group-allocation)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # Machine code even from link-time optimised objects, whose names objcopy cannot change.
    list(APPEND partial_link_options -flinker-output=nolto-rel)
endif()

add_custom_command(
    OUTPUT ${library_folder}/libgc.a
    COMMAND ${CMAKE_C_COMPILER} ${partial_link_options} -o lucidgc.o $<TARGET_OBJECTS:engine>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden lucidgc.o
    COMMAND ${CMAKE_AR} rcsD ${library_folder}/libgc.a lucidgc.o
    DEPENDS engine $<TARGET_OBJECTS:engine>
    BYPRODUCTS lucidgc.o
    COMMENT "Linking C static library lib/lucidgc/libgc.a"
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(archive ALL DEPENDS ${library_folder}/libgc.a)

configure_file(${CMAKE_CURRENT_LIST_DIR}/bdw-gc.pc ${library_folder}/bdw-gc.pc COPYONLY)
