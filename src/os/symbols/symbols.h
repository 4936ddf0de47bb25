/* Names for code addresses. One thread at a time may call this, under the same promises as unwind.h. */
#pragma once

#include <stdint.h>

struct os_symbol {
    const char *module;   /* the file's name without its folder, or "unknown" for generated code */
    const char *function; /* demangled; NULL if the symbol table has none for the address */
    uintptr_t offset;     /* of the address in the module, as addr2line takes it */
    const char *file;     /* NULL without debug information */
    unsigned line;        /* in `function` itself, even where another has been inlined */
};

/* For a return address. The texts are valid until the next call. */
struct os_symbol os_symbol_for(uintptr_t address);

/* The mapping that the code lies in, for tools that read the file themselves. */
struct os_code_segment {
    const char *path;     /* NULL for generated code */
    const char *build_id; /* in hexadecimal; may be empty */
    uintptr_t start, end;
    uint64_t file_offset;
};

/* Likewise, but nothing is cached. */
struct os_code_segment os_code_segment_for(uintptr_t address);
