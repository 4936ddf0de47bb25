/* Names for code addresses. One thread at a time may call this, under the same promises as unwind.h. */
#pragma once

#include <stdint.h>

struct os_symbol {
    const char *module;   /* the file's name without its folder, or "unknown" for generated code */
    const char *function; /* as in the symbol table, or NULL if that has none for the address */
    uintptr_t offset;     /* of the address in the module, as addr2line takes it */
};

/* For a return address. The texts are valid until the next call. */
struct os_symbol os_symbol_for(uintptr_t address);
