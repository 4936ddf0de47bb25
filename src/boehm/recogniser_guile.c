/* Guile 3 begins every object but a pair with an odd word: a tag, or a struct's type plus one. Its other
 * memory may begin with anything, so a tag counts only in a cell that such an object could have. */
#include "boehm/typed.h"
#include "boehm/word_cache.h"
#include "os/mappings.h"

#include <string.h>

enum {
    STRUCT_MASK = 7,
    STRUCT_TAG = 1,
    SYMBOL_TAG = 0x05,
    NUMBER_TAG = 0x17,
    BUFFER_TAG = 0x27,
    WIDE_BUFFER = 0x400,
    /* In words: a type's name, a symbol's text, and a text's length and characters. */
    NAME_FIELD = 5,
    TEXT_FIELD = 1,
    LENGTH_FIELD = 1,
    CHARACTERS_FIELD = 2,
    LONGEST_NAME_BYTES = 80,

    PAIR_BYTES = 16,
    /* Four words and a layout. */
    WEAK_ENTRY_BYTES = 48,
};

enum holding {
    SCANNED = 1,
    POINTER_FREE = 2,
    EITHER = SCANNED | POINTER_FREE,
};

/* `most_bytes` is 0 for a type of any size. */
static const struct guile_type {
    uint16_t tag;
    uint8_t holding;
    uint16_t most_bytes;
    char name[sizeof "dynamic state"];
} types[] = {
    {SYMBOL_TAG, SCANNED, 48, "symbol"},
    {0x07, SCANNED, 32, "variable"},
    {0x0D, SCANNED, 0, "vector"},
    {0x0F, EITHER, 0, "weak vector"},
    {0x15, SCANNED, 48, "string"},
    {0x1D, SCANNED, 48, "hash table"},
    {0x1F, EITHER, 32, "pointer"},
    {0x25, SCANNED, 48, "fluid"},
    {BUFFER_TAG, POINTER_FREE, 0, "string buffer"},
    {0x2D, SCANNED, 32, "dynamic state"},
    {0x2F, SCANNED, 32, "frame"},
    {0x35, SCANNED, 32, "keyword"},
    {0x37, SCANNED, 32, "atomic box"},
    {0x3D, SCANNED, 64, "syntax"},
    {0x3F, SCANNED, 0, "values"},
    {0x45, SCANNED, 0, "procedure"},
    {0x47, SCANNED, 32, "continuation"},
    {0x4D, EITHER, 0, "bytevector"},
    {0x55, SCANNED, 32, "weak set"},
    {0x57, SCANNED, 32, "weak table"},
    {0x5D, SCANNED, 0, "array"},
    {0x5F, EITHER, 48, "bitvector"},
    {0x77, EITHER, 48, "smob"},
    {0x7D, SCANNED, 48, "port"},
    {0x100 | NUMBER_TAG, EITHER, 0, "bignum"},
    {0x200 | NUMBER_TAG, POINTER_FREE, 32, "flonum"},
    {0x300 | NUMBER_TAG, POINTER_FREE, 48, "complex"},
    {0x400 | NUMBER_TAG, SCANNED, 48, "fraction"},
};

const uint8_t guile_common_tags[GUILE_COMMON_TAG_COUNT] = {SYMBOL_TAG, 0x07, 0x0D, 0x15, 0x3D, 0x45};

enum {
    TYPE_COUNT = sizeof types / sizeof *types,
    NUMBER_TYPES = 4,
};

static struct {
    uint8_t by_tag[GUILE_TAG_MASK + 1]; /* an index in `types`, plus one */
    object_class classes[TYPE_COUNT];
    object_class pair;
    object_class weak_entry;
    struct word_cache structs;
} guile;

bool guile_is_library(const char *module)
{
    return strstr(module, "/libguile-3.") != NULL;
}

/* The object's words, if it is in the heap and has so many. */
static const uintptr_t *words_at(uintptr_t address, size_t count)
{
    const char *cell = cell_around((const char *)address);
    bool is_whole = cell && (uintptr_t)cell == address && span_of(cell)->cell_bytes >= count * sizeof address;
    return is_whole ? (const uintptr_t *)cell : NULL;
}

/* NULL unless it is a symbol of a few one-byte characters. The text of a compiled one is not in the heap. */
static const char *symbol_text(uintptr_t address, size_t *length)
{
    const uintptr_t *symbol = words_at(address, TEXT_FIELD + 1);
    if (!symbol || (symbol[0] & GUILE_TAG_MASK) != SYMBOL_TAG)
        return NULL;
    const uintptr_t *buffer = (const uintptr_t *)symbol[TEXT_FIELD];
    const char *text = (const char *)((uintptr_t)buffer + CHARACTERS_FIELD * sizeof *buffer);
    if ((uintptr_t)buffer % sizeof *buffer || (uintptr_t)text < (uintptr_t)buffer ||
        os_readable_end((const char *)buffer, text) != text || (buffer[0] & GUILE_TAG_MASK) != BUFFER_TAG ||
        buffer[0] & WIDE_BUFFER)
        return NULL;
    *length = min_size(buffer[LENGTH_FIELD], LONGEST_NAME_BYTES);
    return os_readable_end(text, text + *length) == text + *length ? text : NULL;
}

static object_class find_struct(uintptr_t word)
{
    const uintptr_t *type = words_at(word - STRUCT_TAG, NAME_FIELD + 1);
    if (!type || (type[0] & STRUCT_MASK) != STRUCT_TAG)
        return NO_CLASS;
    char name[sizeof "struct " + LONGEST_NAME_BYTES] = "struct";
    size_t length = 0;
    const char *text = symbol_text(type[NAME_FIELD], &length);
    char *end = text && length ? stpcpy(name, "struct ") : NULL;
    for (size_t i = 0; end && i < length; i++)
        end[i] = text[i] >= ' ' && text[i] <= '~' ? text[i] : '?';
    return class_named(name);
}

static size_t index_of(uintptr_t word)
{
    if (!guile.by_tag[SYMBOL_TAG])
        for (size_t index = 0; index < TYPE_COUNT - NUMBER_TYPES; index++)
            guile.by_tag[types[index].tag] = (uint8_t)(index + 1);
    size_t number = (word >> 8 & UINT8_MAX) - 1;
    if ((word & GUILE_TAG_MASK) == NUMBER_TAG)
        return number < NUMBER_TYPES ? TYPE_COUNT - NUMBER_TYPES + number : SIZE_MAX;
    return (size_t)guile.by_tag[word & GUILE_TAG_MASK] - 1;
}

/* Guile gives a layout only to these, and they begin with a hash. */
bool guile_knows_by_span(const struct span *span)
{
    return kind_is_typed(span->kind) && span->cell_bytes == WEAK_ENTRY_BYTES;
}

object_class guile_class(uintptr_t word, const struct span *span)
{
    if (guile_knows_by_span(span))
        return guile.weak_entry ?: (guile.weak_entry = class_named("weak table entry"));
    enum holding holding = span->shape == SHAPE_POINTER_FREE ? POINTER_FREE : SCANNED;
    if (!guile_is_tag(word)) {
        bool is_pair = holding == SCANNED && span->cell_bytes == PAIR_BYTES;
        return is_pair ? guile.pair ?: (guile.pair = class_named("pair")) : NO_CLASS;
    }
    if ((word & STRUCT_MASK) == STRUCT_TAG)
        return holding == SCANNED ? word_cache_get(&guile.structs, word, find_struct) : NO_CLASS;
    size_t index = index_of(word);
    if (index == SIZE_MAX || !(types[index].holding & holding) ||
        (types[index].most_bytes && span->cell_bytes > types[index].most_bytes))
        return NO_CLASS;
    return guile.classes[index] ?: (guile.classes[index] = class_named(types[index].name));
}

void guile_forget_structs(void)
{
    word_cache_clear(&guile.structs);
}
