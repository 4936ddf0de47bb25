/* What is known of the modules' debug information, found once for each. */
#pragma once

#include "os/symbols/elf_debug_file.h"
#include "os/symbols/elf_symbols.h"
#include "os/symbols/line_index.h"

/* Few programs allocate from more. Beyond that, they take turns. */
enum {
    ELF_DEBUG_MODULES = 128
};

/* The lines are those of the separate file, if there is one. */
struct elf_debug_module {
    uintptr_t start;
    uint64_t fingerprint;
    struct line_index lines;
    struct elf_debug_file separate;
};

/* All zero is empty. Pages are touched only as modules are met. */
struct elf_debug {
    size_t met_count;
    struct line_search search;
    struct elf_debug_module modules[ELF_DEBUG_MODULES];
};

/* Valid until the next call. The fingerprint tells a module from an earlier one at its address. */
struct elf_debug_module *elf_debug_module(struct elf_debug *debug, struct elf_image *image,
                                          uint64_t fingerprint);

/* As elf_function_at, by the separate file. */
const char *elf_debug_function_at(const struct elf_debug_module *module, uintptr_t offset,
                                  union elf_symbol_buffer *buffer);

/* As line_index_find. */
unsigned elf_debug_line_at(struct elf_debug_module *module, struct elf_image *image, uintptr_t offset,
                           struct line_search *search);
