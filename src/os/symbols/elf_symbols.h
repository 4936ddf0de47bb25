/* Searches a module's symbol tables. They pass through a small buffer and no index is built, so a large
 * program costs no more memory than a small one. */
#pragma once

#include "os/symbols/elf_image.h"

/* Enough to make the cost of a system call small beside that of its copying. */
enum {
    ELF_SYMBOLS_AT_ONCE = 1024,
    ELF_SECTIONS_AT_ONCE = 64,
};

union elf_symbol_buffer {
    Elf64_Sym symbols[ELF_SYMBOLS_AT_ONCE];
    Elf64_Shdr sections[ELF_SECTIONS_AT_ONCE];
    char name[ELF_SYMBOLS_AT_ONCE * sizeof(Elf64_Sym)];
};

/* The function around `offset`, an address as the file has it, or NULL. The name lies in the buffer, and is
 * cut to fit. */
const char *elf_function_at(struct elf_image *image, uintptr_t offset, union elf_symbol_buffer *buffer);
const char *elf_function_in_file(int file, uintptr_t offset, union elf_symbol_buffer *buffer);

/* Visits every symbol. The visitor may ask for a name, with another buffer. */
struct elf_table;
typedef void (*elf_symbol_visitor)(const struct elf_table *table, const Elf64_Sym *symbol, void *context);
void elf_visit_symbols(struct elf_image *image, union elf_symbol_buffer *buffer, elf_symbol_visitor visit,
                       void *context);
const char *elf_symbol_name(const struct elf_table *table, const Elf64_Sym *symbol,
                            union elf_symbol_buffer *buffer);
