/* An object with virtual functions begins with the address of their table, which is constant data. By the
 * Itanium ABI the two words before the table are the offset in the whole object, here 0, and the type's
 * description, whose second word is its name. */
#include "boehm/word_cache.h"
#include "os/buffer.h"
#include "os/demangle/demangle.h"
#include "os/mappings.h"

#include <string.h>

enum {
    LONGEST_MANGLED_BYTES = 2048
};

struct texts {
    char mangled[LONGEST_MANGLED_BYTES];
    char name[4 * LONGEST_MANGLED_BYTES];
};

static struct {
    struct buffer ranges;
    size_t range_count;
    struct word_cache tables;
    struct texts *texts;
} cxx;

bool cxx_is_library(const char *module)
{
    return strstr(module, "/libstdc++.so") || strstr(module, "/libc++");
}

void cxx_forget_modules(void)
{
    cxx.range_count = 0;
    word_cache_clear(&cxx.tables);
}

void cxx_add_constants(const char *start, const char *end)
{
    if (!buffer_reserve(&cxx.ranges, (cxx.range_count + 1) * sizeof(struct address_range)))
        return;
    struct address_range *ranges = cxx.ranges.data;
    size_t place = cxx.range_count++;
    for (; place && ranges[place - 1].start > (uintptr_t)start; place--)
        ranges[place] = ranges[place - 1];
    ranges[place] = (struct address_range){(uintptr_t)start, (uintptr_t)end};
}

size_t cxx_constants(const struct address_range **ranges)
{
    *ranges = cxx.ranges.data;
    return cxx.range_count;
}

static bool is_constant(uintptr_t address)
{
    const struct address_range *range = cxx.ranges.data;
    size_t count = cxx.range_count;
    if (!count || address < range->start || address >= range[count - 1].end)
        return false;
    for (; count > 1; count -= count / 2)
        range += range[count / 2].start <= address ? count / 2 : 0;
    return address < range->end;
}

static const uintptr_t *two_words_at(uintptr_t address)
{
    const char *start = (const char *)address;
    const char *end = (const char *)(address + 2 * sizeof address);
    return address % sizeof address == 0 && is_constant(address) && os_readable_end(start, end) == end
               ? (const uintptr_t *)start
               : NULL;
}

static bool copy_mangled_name(const char *text, char *copy)
{
    if ((uintptr_t)text > UINTPTR_MAX - LONGEST_MANGLED_BYTES)
        return false;
    size_t readable_bytes = (size_t)(os_readable_end(text, text + LONGEST_MANGLED_BYTES) - text);
    /* A star marks a type that is local to its file. */
    size_t skipped = readable_bytes && text[0] == '*';
    return readable_bytes && memccpy(copy, text + skipped, '\0', readable_bytes - skipped);
}

READS_CONSERVATIVELY static object_class find_class(uintptr_t table)
{
    const uintptr_t *head = two_words_at(table - 2 * sizeof table);
    const uintptr_t *type = head && head[0] == 0 ? two_words_at(head[1]) : NULL;
    if (!type || !is_constant(type[0]))
        return NO_CLASS;
    cxx.texts = cxx.texts ?: os_map(sizeof *cxx.texts);
    if (!cxx.texts || !copy_mangled_name((const char *)type[1], cxx.texts->mangled))
        return NO_CLASS;
    /* A class's name begins with its length, or is nested, local or of the standard library. */
    const char *mangled = cxx.texts->mangled;
    if (!mangled[0] || !strchr("123456789NSZ", mangled[0]))
        return NO_CLASS;
    return class_named(os_demangle(mangled, true, cxx.texts->name, sizeof cxx.texts->name) ? cxx.texts->name
                                                                                           : mangled);
}

object_class cxx_class(uintptr_t word)
{
    return word % sizeof word == 0 && is_constant(word) ? word_cache_get(&cxx.tables, word, find_class)
                                                        : NO_CLASS;
}
