/* The sections of an ELF file, by name. */
#pragma once

#include <stdint.h>

struct elf_section {
    uint64_t position, bytes;
};

/* All zero if it is missing, compressed, cut off, or has no contents in this file. */
struct elf_section elf_section_named(int file, const char *name);
