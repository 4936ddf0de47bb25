/* The loaded module around an address, found without the loader's lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct link_map;

struct elf_module {
    const struct link_map *map;
    uintptr_t start, end;       /* of the module; for the program, perhaps only of one segment */
    const uint8_t *frame_index; /* .eh_frame_hdr, or NULL */
};

/* Before glibc 2.35 it finds nothing. */
bool elf_module_find(uintptr_t address, struct elf_module *module);

bool elf_module_is_program(const struct elf_module *module);

/* True only if dlclose cannot remove it. Some libraries that came with the program are missed. */
bool elf_module_is_permanent(const struct elf_module *module);

/* For fingerprints of what a module holds, which tell it from its successor at the same address. */
static inline uint64_t elf_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash << 32 | hash >> 32;
}
