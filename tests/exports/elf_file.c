#include "exports/elf_file.h"

#include "support/assertions.h"
#include "support/process.h"

struct elf_file elf_open(const char *path)
{
    const char *image = read_file(path);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    assert_memory_equal(header->e_ident, ELFMAG, SELFMAG);
    assert_int_equal(header->e_ident[EI_CLASS], ELFCLASS64);

    struct elf_file file = {0};
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type == SHT_DYNAMIC)
            file.dynamic = (const Elf64_Dyn *)(image + section->sh_offset);
        if (section->sh_type == SHT_DYNSYM) {
            file.symbols = (const Elf64_Sym *)(image + section->sh_offset);
            file.symbol_count = section->sh_size / sizeof(Elf64_Sym);
            file.strings = image + sections[section->sh_link].sh_offset;
        }
    }
    assert_true(file.symbols && file.dynamic);
    return file;
}

const char *elf_export_name(const struct elf_file *file, const Elf64_Sym *symbol)
{
    if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol->st_info) == STB_LOCAL)
        return NULL;
    return file->strings + symbol->st_name;
}

const Elf64_Sym *elf_find_export(const struct elf_file *file, const char *name)
{
    for (size_t i = 0; i < file->symbol_count; i++) {
        const char *candidate = elf_export_name(file, &file->symbols[i]);
        if (candidate && strcmp(candidate, name) == 0)
            return &file->symbols[i];
    }
    return NULL;
}
