/* The dynamic symbols and dependencies of a shared library, read from its file. */
#pragma once

#include <elf.h>
#include <stddef.h>

struct elf_file {
    const Elf64_Sym *symbols;
    size_t symbol_count;
    const Elf64_Dyn *dynamic; /* Ends with DT_NULL. */
    const char *strings;
};

struct elf_file elf_open(const char *path);

/* The symbol's name if the library exports it, else NULL. */
const char *elf_export_name(const struct elf_file *file, const Elf64_Sym *symbol);

const Elf64_Sym *elf_find_export(const struct elf_file *file, const char *name);
