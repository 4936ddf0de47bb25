#include "os/symbols/elf_symbols.h"

#include <string.h>

/* Few names are longer. */
enum {
    NAME_STEP_BYTES = 512
};

/* Positions are in `file`, which may be ELF_MEMORY. */
struct elf_table {
    int file;
    uint64_t symbols_position, count;
    uint64_t names_position, names_bytes;
};

static bool find_table_in_file(int file, const Elf64_Ehdr *header, union elf_symbol_buffer *buffer,
                               struct elf_table *table)
{
    Elf64_Shdr symbols = {0}, names;
    /* Linkers put .symtab last but for the tables of names. */
    for (size_t left = header->e_shnum; left && symbols.sh_type != SHT_SYMTAB;) {
        size_t count = min_size(ELF_SECTIONS_AT_ONCE, left);
        left -= count;
        if (!elf_read(file, header->e_shoff + left * sizeof symbols, buffer, count * sizeof symbols))
            return false;
        while (count-- > 0 && symbols.sh_type != SHT_SYMTAB)
            if (buffer->sections[count].sh_type == SHT_SYMTAB ||
                buffer->sections[count].sh_type == SHT_DYNSYM)
                symbols = buffer->sections[count];
    }
    if (symbols.sh_entsize != sizeof(Elf64_Sym) || !elf_read_section(file, header, symbols.sh_link, &names) ||
        names.sh_type != SHT_STRTAB)
        return false;
    *table = (struct elf_table){file, symbols.sh_offset, symbols.sh_size / sizeof(Elf64_Sym), names.sh_offset,
                                names.sh_size};
    return true;
}

static bool read_word(uintptr_t words, size_t index, uint32_t *word)
{
    return elf_read(ELF_MEMORY, words + index * sizeof *word, word, sizeof *word);
}

/* The table ends with the chain of the last bucket that has one. A chain's last word is odd. */
static size_t count_by_gnu_hash(uintptr_t hash)
{
    struct {
        uint32_t bucket_count, first_symbol, filter_count, filter_shift;
    } head;
    if (!elf_read(ELF_MEMORY, hash, &head, sizeof head))
        return 0;
    uintptr_t buckets = hash + sizeof head + head.filter_count * sizeof(uint64_t);
    uint32_t last = 0, word;
    for (size_t bucket = head.bucket_count; bucket-- > 0 && !last;)
        if (!read_word(buckets, bucket, &last))
            return 0;
    for (; last && read_word(buckets, (size_t)head.bucket_count + last - head.first_symbol, &word); last++)
        if (word & 1)
            return (size_t)last + 1;
    return 0;
}

static struct elf_table table_in_memory(const struct elf_image *image)
{
    uintptr_t hash = elf_image_address(image, DT_HASH);
    uint32_t count;
    if (!hash || !read_word(hash, 1, &count))
        count = count_by_gnu_hash(elf_image_address(image, DT_GNU_HASH));
    return (struct elf_table){ELF_MEMORY, elf_image_address(image, DT_SYMTAB), count,
                              elf_image_address(image, DT_STRTAB), elf_image_number(image, DT_STRSZ)};
}

/* Assembly often leaves the type out. */
static bool is_function(const Elf64_Sym *symbol)
{
    int type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_name && symbol->st_shndx != SHN_UNDEF &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE);
}

/* The innermost, and of its aliases one that other files can call. */
static bool is_better(const Elf64_Sym *symbol, const Elf64_Sym *best)
{
    if (symbol->st_size != best->st_size)
        return !best->st_size || symbol->st_size < best->st_size;
    return ELF64_ST_BIND(best->st_info) == STB_LOCAL && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL;
}

static const char *read_name(const struct elf_table *table, size_t start, union elf_symbol_buffer *buffer)
{
    for (size_t length = 0; length < sizeof buffer->name; length += NAME_STEP_BYTES) {
        size_t bytes = min_size(NAME_STEP_BYTES, excess(table->names_bytes, start + length));
        if (!bytes ||
            !elf_read(table->file, table->names_position + start + length, buffer->name + length, bytes))
            return NULL;
        if (memchr(buffer->name + length, '\0', bytes))
            break;
    }
    buffer->name[sizeof buffer->name - 1] = '\0';
    /* Its version may follow. */
    *strchrnul(buffer->name, '@') = '\0';
    return buffer->name[0] ? buffer->name : NULL;
}

_Static_assert(sizeof(union elf_symbol_buffer) % NAME_STEP_BYTES == 0, "a name is read in whole steps");

static const char *search(const struct elf_table *table, uintptr_t offset, union elf_symbol_buffer *buffer)
{
    Elf64_Sym best = {0};
    for (size_t done = 0; done < table->count; done += ELF_SYMBOLS_AT_ONCE) {
        size_t count = min_size(ELF_SYMBOLS_AT_ONCE, table->count - done);
        if (!elf_read(table->file, table->symbols_position + done * sizeof best, buffer, count * sizeof best))
            return NULL;
        for (const Elf64_Sym *symbol = buffer->symbols; symbol < buffer->symbols + count; symbol++)
            if (UNLIKELY(offset - symbol->st_value < symbol->st_size) && is_function(symbol) &&
                is_better(symbol, &best))
                best = *symbol;
    }
    return best.st_size ? read_name(table, best.st_name, buffer) : NULL;
}

const char *elf_function_at(struct elf_image *image, uintptr_t offset, union elf_symbol_buffer *buffer)
{
    struct elf_table table;
    int file = elf_image_open(image);
    if (file < 0 || !find_table_in_file(file, &image->header, buffer, &table))
        table = table_in_memory(image);
    const char *name = search(&table, offset, buffer);
    if (file >= 0)
        elf_close(file);
    return name;
}

const char *elf_function_in_file(int file, uintptr_t offset, union elf_symbol_buffer *buffer)
{
    Elf64_Ehdr header;
    struct elf_table table;
    return elf_read(file, 0, &header, sizeof header) && find_table_in_file(file, &header, buffer, &table)
               ? search(&table, offset, buffer)
               : NULL;
}

const char *elf_symbol_name(const struct elf_table *table, const Elf64_Sym *symbol,
                            union elf_symbol_buffer *buffer)
{
    return read_name(table, symbol->st_name, buffer);
}

void elf_visit_symbols(struct elf_image *image, union elf_symbol_buffer *buffer, elf_symbol_visitor visit,
                       void *context)
{
    struct elf_table table;
    int file = elf_image_open(image);
    if (file < 0 || !find_table_in_file(file, &image->header, buffer, &table))
        table = table_in_memory(image);
    for (size_t done = 0; done < table.count; done += ELF_SYMBOLS_AT_ONCE) {
        size_t count = min_size(ELF_SYMBOLS_AT_ONCE, table.count - done);
        if (!elf_read(table.file, table.symbols_position + done * sizeof(Elf64_Sym), buffer,
                      count * sizeof(Elf64_Sym)))
            break;
        for (size_t i = 0; i < count; i++)
            visit(&table, &buffer->symbols[i], context);
    }
    if (file >= 0)
        elf_close(file);
}
