# The prelude is built into the program, so that it runs from anywhere.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.scm)
file(READ prelude.scm prelude HEX)
string(REGEX REPLACE ".." "0x\\0," prelude "${prelude}")
file(CONFIGURE OUTPUT prelude.c CONTENT "#include <stddef.h>
const unsigned char prelude[] = {${prelude}};
const size_t prelude_bytes = sizeof prelude;
")

file(GLOB sources CONFIGURE_DEPENDS *.c primitives/*.c)
add_executable(scheme ${sources} ${CMAKE_CURRENT_BINARY_DIR}/prelude.c)
target_include_directories(scheme PRIVATE .)
target_link_libraries(scheme PRIVATE lucidgc::lucidgc)
set_target_properties(scheme PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
