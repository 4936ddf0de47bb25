# Builds everything with sanitizers. "make sanitize" sets this, and scripts/sanitize has the options for running.

set(LUCIDGC_SANITIZE "" CACHE STRING "As for -fsanitize: address,undefined or one of them, or thread")
if(NOT LUCIDGC_SANITIZE)
    return()
endif()

add_compile_options(-fsanitize=${LUCIDGC_SANITIZE} -fno-sanitize-recover=all)
# Clang counts NULL + 0 as an overflow, and loops over an empty array compute it. Only C before C2y leaves that
# undefined. So this one check lets the program go on, and scripts/sanitize ignores that one message.
add_compile_options(-fsanitize-recover=pointer-overflow)
add_link_options(-fsanitize=${LUCIDGC_SANITIZE})

# As GCC does: with a shared runtime, the libraries also load into programs that have none.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND NOT LUCIDGC_SANITIZE MATCHES thread)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-runtime-dir OUTPUT_VARIABLE runtime_folder
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_link_options(-shared-libsan LINKER:-rpath,${runtime_folder})
endif()
