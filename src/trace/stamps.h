/* During a census, a marker that scans a small object notes in its mark byte what its first word says of its
 * type. Two markers write the same, so the counts are exact without an atomic operation. A stamp may be lost
 * or left out; whoever counts the marks then has to look at the object itself. */
#pragma once

#include "heap/space.h"

enum {
    /* A reached cell needs no shape, so its place holds one of these. */
    STAMP_SLOTS = 16,
    STAMP_SLOT_SHIFT = 4,
    /* The word says nothing. */
    PLAIN_SLOT = 0,
    NO_STAMP = 0,
    KNOWN_WORDS = 64,
    PAGE_FILTER_BYTES = 4096,
};

static inline uint8_t stamp_of_slot(unsigned slot)
{
    return (uint8_t)(slot << STAMP_SLOT_SHIFT | MARK_STAMPED | MARK_REACHED);
}

/* What a loop is compiled to look for. */
enum stamping {
    STAMPING_NONE,
    STAMPING_TAGS,
    STAMPING_TAGS_AND_TABLES,
};

struct stamps {
    /* For tags. NO_STAMP where it takes the whole word. */
    uint8_t by_low_byte[UINT8_MAX + 1];
    /* Where the tables of classes may be: within these addresses, on a page that passes the filter. */
    uintptr_t tables_start;
    size_t tables_bytes;
    uint8_t page_filter[PAGE_FILTER_BYTES];
    /* The commonest whole words. */
    uintptr_t known_words[KNOWN_WORDS];
    uint8_t known_stamps[KNOWN_WORDS];
};

/* NULL unless objects are being stamped. */
INTERNAL const struct stamps *stamps;

static inline size_t stamps_known_index(uintptr_t word)
{
    return (word >> 3 ^ word >> 9) % KNOWN_WORDS;
}

static inline size_t stamps_page_index(uintptr_t word)
{
    return word / OS_PAGE_BYTES % PAGE_FILTER_BYTES;
}

/* NO_STAMP if the word has none. */
ALWAYS_INLINE uint8_t stamps_find(const struct stamps *table, enum stamping stamping, uintptr_t word)
{
    uint8_t stamp = table->by_low_byte[(uint8_t)word];
    if (LIKELY(stamp != NO_STAMP) &&
        (stamping == STAMPING_TAGS || word - table->tables_start >= table->tables_bytes ||
         !table->page_filter[stamps_page_index(word)]))
        return stamp;
    size_t index = stamps_known_index(word);
    return table->known_words[index] == word ? table->known_stamps[index] : NO_STAMP;
}
