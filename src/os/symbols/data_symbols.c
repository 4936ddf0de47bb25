#include "os/symbols/data_symbols.h"

#include "os/demangle/demangle.h"
#include "os/symbols/elf_symbols.h"

#include <link.h>
#include <stdio.h>

enum {
    WORD_BYTES = sizeof(uintptr_t),
    LONGEST_NAME_BYTES = 1024,
};

struct search {
    const uintptr_t *words;
    size_t word_count;
    uintptr_t bias;
    variable_visitor visit;
    struct elf_image image;
    union elf_symbol_buffer symbols, symbol_name;
    char name[LONGEST_NAME_BYTES];
    uint64_t unnamed[]; /* a bit for each wanted word that has not been visited */
};

static bool take_unnamed(struct search *search, size_t index)
{
    uint64_t bit = search->unnamed[index / 64] & UINT64_C(1) << (index % 64);
    if (bit)
        search->unnamed[index / 64] ^= bit;
    return bit != 0;
}

/* Of the first word that starts at the address or after it. */
static size_t index_at(const struct search *search, uintptr_t address)
{
    return min_size(excess(address + WORD_BYTES - 1, (uintptr_t)search->words) / WORD_BYTES,
                    search->word_count);
}

static void visit_symbol(const struct elf_table *table, const Elf64_Sym *symbol, void *context)
{
    struct search *search = context;
    if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || symbol->st_shndx == SHN_UNDEF)
        return;
    uintptr_t origin = search->bias + symbol->st_value;
    size_t first = index_at(search, origin), end = index_at(search, origin + symbol->st_size);
    size_t index = first;
    while (index < end && !(search->unnamed[index / 64] >> (index % 64) & 1))
        index++;
    const char *name = index < end ? elf_symbol_name(table, symbol, &search->symbol_name) : NULL;
    if (!name)
        return;
    for (; index < end; index++)
        take_unnamed(search, index);
    search->visit(os_demangle(name, false, search->name, sizeof search->name) ? search->name : name,
                  (const char *)round_up(origin, WORD_BYTES), (const char *)(search->words + first),
                  (const char *)(search->words + end));
}

static void visit_unnamed(struct search *search)
{
    const char *module = elf_image_name(&search->image);
    for (size_t index = 0; index < search->word_count; index++) {
        if (!take_unnamed(search, index))
            continue;
        const char *word = (const char *)(search->words + index);
        (void)snprintf(search->name, sizeof search->name, "%s+%#lx", module, (uintptr_t)word - search->bias);
        search->visit(search->name, word, word, word + WORD_BYTES);
    }
}

READS_CONSERVATIVELY bool os_visit_variables(const char *start, const char *end,
                                             bool (*is_wanted)(uintptr_t word), variable_visitor visit)
{
    const uintptr_t *words = (const uintptr_t *)round_up((uintptr_t)start, WORD_BYTES);
    size_t count = excess((uintptr_t)end, (uintptr_t)words) / WORD_BYTES;
    size_t index = 0;
    while (index < count && !is_wanted(words[index]))
        index++;
    if (index == count)
        return true;
    struct elf_module module;
    size_t bytes = sizeof(struct search) + (count / 64 + 1) * sizeof(uint64_t);
    struct search *search = elf_module_find((uintptr_t)words, &module) ? os_map(bytes) : NULL;
    if (!search)
        return false;
    search->words = words;
    search->word_count = count;
    search->bias = module.map->l_addr;
    search->visit = visit;
    for (; index < count; index++)
        if (is_wanted(words[index]))
            search->unnamed[index / 64] |= UINT64_C(1) << (index % 64);
    if (elf_image_read(&search->image, &module))
        elf_visit_symbols(&search->image, &search->symbols, visit_symbol, search);
    visit_unnamed(search);
    os_unmap(search, bytes);
    return true;
}
