#include "os/symbols/elf_sections.h"

#include "os/symbols/elf_image.h"

#include <string.h>

enum {
    /* Of those that are asked for. */
    LONGEST_NAME_BYTES = 32
};

static bool has_name(int file, const Elf64_Shdr *names, const Elf64_Shdr *section, const char *name)
{
    char found[LONGEST_NAME_BYTES];
    size_t bytes = strlen(name) + 1;
    return bytes <= sizeof found && elf_read(file, names->sh_offset + section->sh_name, found, bytes) &&
           memcmp(found, name, bytes) == 0;
}

/* Readers bound their work by a section's size, so that must be more than a claim. */
static bool lies_in_file(int file, const Elf64_Shdr *section)
{
    char last;
    uint64_t end = section->sh_offset + section->sh_size;
    return end > section->sh_offset && elf_read(file, end - 1, &last, sizeof last);
}

struct elf_section elf_section_named(int file, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr names, section;
    if (!elf_read(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        !elf_read_section(file, &header, header.e_shstrndx, &names))
        return (struct elf_section){0};
    for (size_t number = 1; elf_read_section(file, &header, number, &section); number++)
        if (section.sh_type != SHT_NOBITS && !(section.sh_flags & SHF_COMPRESSED) &&
            has_name(file, &names, &section, name) && lies_in_file(file, &section))
            return (struct elf_section){section.sh_offset, section.sh_size};
    return (struct elf_section){0};
}
