#include "os/symbols/dwarf_entries.h"

#include "os/symbols/dwarf_forms.h"

#include <string.h>

enum {
    UNIT_OF_CODE = 1,
    /* Compilers number them from one, and need some hundreds. */
    MOST_ABBREVIATIONS = 65536,
    /* An entry has a dozen. Some take no room in it, so its size does not bound the work. */
    MOST_ATTRIBUTES = 128,
};

/* Without a tag, there is none of this number. */
struct abbreviation {
    uint32_t tag, first_attribute, attribute_count;
    bool has_children;
};

struct attribute {
    uint32_t field, form;
    int64_t implicit_value;
};

static enum dwarf_field field_for(uint64_t attribute)
{
    static const uint8_t attributes[DWARF_OTHER_FIELD] = {
        [DWARF_LOW_ADDRESS] = 0x11,    [DWARF_HIGH_ADDRESS] = 0x12,    [DWARF_RANGES] = 0x55,
        [DWARF_CALL_FILE] = 0x58,      [DWARF_CALL_LINE] = 0x59,       [DWARF_LINES_OFFSET] = 0x10,
        [DWARF_ADDRESSES_BASE] = 0x73, [DWARF_RANGE_LISTS_BASE] = 0x74};
    enum dwarf_field field = 0;
    while (field < DWARF_OTHER_FIELD && attributes[field] != attribute)
        field++;
    return field;
}

static bool read_attributes(struct dwarf_walk *walk, uint32_t *count)
{
    struct dwarf_reader *reader = &walk->side_reader;
    for (size_t own_count = 0;; own_count++) {
        uint64_t name = dwarf_read_unsigned(reader), form = dwarf_read_unsigned(reader);
        if (!form || reader->has_failed)
            return !reader->has_failed;
        if (own_count == MOST_ATTRIBUTES ||
            !buffer_reserve(&walk->attributes, (*count + (size_t)1) * sizeof(struct attribute)))
            return false;
        ((struct attribute *)walk->attributes.data)[(*count)++] = (struct attribute){
            field_for(name), (uint32_t)form, form == FORM_IMPLICIT ? dwarf_read_signed(reader) : 0};
    }
}

static bool read_abbreviations(struct dwarf_walk *walk, uint64_t offset)
{
    struct dwarf_reader *reader = &walk->side_reader;
    struct elf_section section = walk->sections->abbreviations;
    dwarf_reader_start(reader, walk->reader.file, section.position, section.bytes);
    dwarf_skip(reader, offset);
    if (walk->abbreviation_count)
        memset(walk->abbreviations.data, 0, walk->abbreviation_count * sizeof(struct abbreviation));
    walk->abbreviation_count = 0;
    uint32_t attribute_count = 0;
    for (uint64_t number; (number = dwarf_read_unsigned(reader));) {
        struct abbreviation next = {.tag = (uint32_t)dwarf_read_unsigned(reader),
                                    .first_attribute = attribute_count};
        next.has_children = dwarf_read_byte(reader);
        if (number >= MOST_ABBREVIATIONS || !read_attributes(walk, &attribute_count) ||
            !buffer_reserve(&walk->abbreviations, (number + 1) * sizeof next))
            return false;
        next.attribute_count = attribute_count - next.first_attribute;
        ((struct abbreviation *)walk->abbreviations.data)[number] = next;
        walk->abbreviation_count = max_size(walk->abbreviation_count, number + 1);
    }
    return !reader->has_failed;
}

/* Zero if it varies. */
static size_t fixed_bytes(const struct dwarf_walk *walk, uint32_t form)
{
    switch (form) {
    case FORM_DATA_1:
    case FORM_FLAG:
    case FORM_REFERENCE_1:
    case FORM_BLOCK_1:
        return 1;
    case FORM_DATA_2:
    case FORM_REFERENCE_2:
    case FORM_BLOCK_2:
        return 2;
    case FORM_DATA_4:
    case FORM_REFERENCE_4:
    case FORM_BLOCK_4:
        return 4;
    case FORM_ADDRESS:
    case FORM_DATA_8:
    case FORM_REFERENCE_8:
    case FORM_SIGNATURE:
        return 8;
    case FORM_FAR_REFERENCE:
        return walk->version == 2 ? sizeof(uint64_t) : walk->offset_bytes;
    case FORM_STRING_OFFSET:
    case FORM_LINE_STRING_OFFSET:
    case FORM_SECTION_OFFSET:
    case FORM_GNU_OTHER_FILE_REFERENCE:
    case FORM_GNU_OTHER_FILE_STRING:
        return walk->offset_bytes;
    case FORM_STRING_INDEX_1 ... FORM_STRING_INDEX_4:
        return form - FORM_STRING_INDEX_1 + 1;
    case FORM_ADDRESS_INDEX_1 ... FORM_ADDRESS_INDEX_4:
        return form - FORM_ADDRESS_INDEX_1 + 1;
    default:
        return 0;
    }
}

/* Of a block, this is its length. */
static uint64_t read_value(struct dwarf_walk *walk, const struct attribute *attribute)
{
    struct dwarf_reader *reader = &walk->reader;
    switch (attribute->form) {
    case FORM_PRESENT:
    case FORM_IMPLICIT:
        return (uint64_t)attribute->implicit_value;
    case FORM_STRING:
        return dwarf_skip_text(reader);
    case FORM_DATA_16:
        return 16;
    case FORM_SIGNED:
        return (uint64_t)dwarf_read_signed(reader);
    case FORM_UNSIGNED:
    case FORM_REFERENCE:
    case FORM_BLOCK:
    case FORM_EXPRESSION:
    case FORM_STRING_INDEX:
    case FORM_ADDRESS_INDEX:
    case FORM_LOCATIONS_INDEX:
    case FORM_RANGES_INDEX:
        return dwarf_read_unsigned(reader);
    default:
        reader->has_failed |= !fixed_bytes(walk, attribute->form);
        return dwarf_read_fixed(reader, fixed_bytes(walk, attribute->form));
    }
}

static bool is_block(uint32_t form)
{
    return form == FORM_EXPRESSION || form == FORM_BLOCK || form == FORM_BLOCK_1 || form == FORM_BLOCK_2 ||
           form == FORM_BLOCK_4 || form == FORM_DATA_16;
}

static enum dwarf_meaning meaning_of(uint32_t form)
{
    if (form == FORM_ADDRESS_INDEX || form == FORM_RANGES_INDEX ||
        (form >= FORM_ADDRESS_INDEX_1 && form <= FORM_ADDRESS_INDEX_4))
        return DWARF_INDEX;
    return form == FORM_ADDRESS ? DWARF_ADDRESS : DWARF_NUMBER;
}

bool dwarf_walk_next(struct dwarf_walk *walk)
{
    struct dwarf_entry *entry = &walk->entry;
    *entry = (struct dwarf_entry){0};
    uint64_t number = dwarf_read_unsigned(&walk->reader);
    if (number >= walk->abbreviation_count)
        return false;
    const struct abbreviation *abbreviation = (const struct abbreviation *)walk->abbreviations.data + number;
    entry->tag = abbreviation->tag;
    entry->has_children = abbreviation->has_children;
    for (size_t i = 0; i < abbreviation->attribute_count; i++) {
        const struct attribute *attribute =
            (const struct attribute *)walk->attributes.data + abbreviation->first_attribute + i;
        entry->meanings[attribute->field] = meaning_of(attribute->form);
        entry->values[attribute->field] = read_value(walk, attribute);
        if (is_block(attribute->form))
            dwarf_skip(&walk->reader, entry->values[attribute->field]);
    }
    return !walk->reader.has_failed && (entry->tag || !number);
}

bool dwarf_walk_begin(struct dwarf_walk *walk, int file, const struct dwarf_sections *sections,
                      uint64_t position)
{
    struct dwarf_reader *reader = &walk->reader;
    walk->sections = sections;
    dwarf_reader_start(reader, file, position,
                       sections->entries.position + sections->entries.bytes - position);
    uint64_t end = dwarf_read_unit_end(reader, &walk->offset_bytes);
    walk->unit_end = reader->has_failed ? reader->end : end;
    if (reader->has_failed)
        return false;
    dwarf_reader_start(reader, file, reader->position, end - reader->position);
    walk->version = (uint16_t)dwarf_read_fixed(reader, sizeof(uint16_t));
    if (walk->version < 2 || walk->version > 5 ||
        (walk->version == 5 && dwarf_read_byte(reader) != UNIT_OF_CODE))
        return false;
    uint8_t address_bytes = walk->version == 5 ? dwarf_read_byte(reader) : 0;
    uint64_t abbreviations_offset = dwarf_read_fixed(reader, walk->offset_bytes);
    if ((address_bytes ?: dwarf_read_byte(reader)) != sizeof(uint64_t))
        return false;
    bool has_abbreviations = read_abbreviations(walk, abbreviations_offset);
    walk->side_bytes +=
        excess(walk->side_reader.position - sections->abbreviations.position, abbreviations_offset);
    if (!has_abbreviations || !dwarf_walk_next(walk))
        return false;
    walk->root = walk->entry;
    struct elf_section ranges = walk->version == 5 ? sections->range_lists : sections->ranges;
    dwarf_reader_start(&walk->side_reader, file, ranges.position, ranges.bytes);
    return true;
}
