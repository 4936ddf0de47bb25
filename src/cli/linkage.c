#include "cli/linkage.h"

#include <link.h>
#include <string.h>

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Dyn) elf_dynamic_entry;
typedef ElfW(Sym) elf_symbol;

/* The linker's name for this command's own header. The library is built for the same architecture. */
extern const elf_header own_header __asm__("__ehdr_start");

struct image {
    const struct mapped_file *file;
    elf_header header;
};

static bool image_open(struct image *image, const struct mapped_file *file)
{
    image->file = file;
    return mapped_file_entry(file, 0, 0, &image->header, sizeof image->header) &&
           memcmp(image->header.e_ident, ELFMAG, SELFMAG) == 0;
}

static bool is_native(const elf_header *header)
{
    return header->e_ident[EI_CLASS] == own_header.e_ident[EI_CLASS] &&
           header->e_ident[EI_DATA] == own_header.e_ident[EI_DATA] &&
           header->e_machine == own_header.e_machine;
}

static bool read_segment(const struct image *image, size_t index, elf_segment *segment)
{
    return index < image->header.e_phnum &&
           mapped_file_entry(image->file, image->header.e_phoff, index, segment, sizeof *segment);
}

static bool read_section(const struct image *image, size_t index, elf_section *section)
{
    return index < image->header.e_shnum &&
           mapped_file_entry(image->file, image->header.e_shoff, index, section, sizeof *section);
}

static bool find_segment(const struct image *image, unsigned type, elf_segment *segment)
{
    for (size_t index = 0; read_segment(image, index, segment); index++)
        if (segment->p_type == type)
            return true;
    return false;
}

static bool find_dynamic_value(const struct image *image, long tag, size_t *value)
{
    elf_segment segment;
    if (!find_segment(image, PT_DYNAMIC, &segment))
        return false;
    elf_dynamic_entry entry;
    for (size_t index = 0; mapped_file_entry(image->file, segment.p_offset, index, &entry, sizeof entry) &&
                           entry.d_tag != DT_NULL;
         index++)
        if (entry.d_tag == tag) {
            *value = entry.d_un.d_val;
            return true;
        }
    return false;
}

static const char *find_dynamic_string(const struct image *image, long tag)
{
    size_t table_address = 0;
    size_t position = 0;
    if (!find_dynamic_value(image, tag, &position) || !find_dynamic_value(image, DT_STRTAB, &table_address))
        return NULL;
    elf_segment segment;
    for (size_t index = 0; read_segment(image, index, &segment); index++)
        if (segment.p_type == PT_LOAD && table_address - segment.p_vaddr < segment.p_filesz)
            return mapped_file_string(image->file,
                                      table_address - segment.p_vaddr + segment.p_offset + position);
    return NULL;
}

struct linkage linkage_read(const struct mapped_file *file)
{
    struct image image;
    elf_segment segment;
    if (!image_open(&image, file))
        return (struct linkage){.kind = LINKAGE_UNKNOWN};
    if (!is_native(&image.header))
        return (struct linkage){.kind = LINKAGE_FOREIGN};
    if (!find_segment(&image, PT_LOAD, &segment))
        return (struct linkage){.kind = LINKAGE_UNKNOWN};
    /* The loader, which can be run as a program, has no interpreter either; but it has a library's name. */
    if (!find_segment(&image, PT_INTERP, &segment) && !find_dynamic_string(&image, DT_SONAME))
        return (struct linkage){.kind = LINKAGE_STATIC};
    /* A DT_RUNPATH turns DT_RPATH off, and is itself searched after LD_LIBRARY_PATH. */
    if (find_dynamic_string(&image, DT_RUNPATH))
        return (struct linkage){.kind = LINKAGE_DYNAMIC};
    return (struct linkage){.kind = LINKAGE_DYNAMIC, .rpath = find_dynamic_string(&image, DT_RPATH)};
}

static bool table_defines(const struct image *image, const elf_section *table, const char *function)
{
    elf_section names;
    if (!read_section(image, table->sh_link, &names))
        return false;
    elf_symbol symbol;
    for (size_t index = 0; index < table->sh_size / sizeof symbol &&
                           mapped_file_entry(image->file, table->sh_offset, index, &symbol, sizeof symbol);
         index++)
        if (symbol.st_shndx != SHN_UNDEF &&
            strcmp(mapped_file_string(image->file, names.sh_offset + symbol.st_name), function) == 0)
            return true;
    return false;
}

bool linkage_defines(const struct mapped_file *file, const char *function)
{
    struct image image;
    if (!image_open(&image, file) || !is_native(&image.header))
        return false;
    elf_section section;
    for (size_t index = 0; read_section(&image, index, &section); index++)
        if ((section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) &&
            table_defines(&image, &section, function))
            return true;
    return false;
}
