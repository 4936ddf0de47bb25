#include "os/unwind/frame_table.h"

#include "os/cpu.h"
#include "os/mappings.h"

#include <string.h>

/* The one form of .eh_frame_hdr that linkers write: all numbers have 32 bits, and those of the rows count
 * from the start of the index. */
struct frame_index {
    uint32_t version_and_encodings;
    int32_t table_offset;
    uint32_t count;
    struct {
        int32_t code_offset;
        int32_t record_offset;
    } rows[];
};

enum {
    INDEX_VERSION_AND_ENCODINGS = 0x3B031B01,
    RETURN_ADDRESS_COLUMN = 16,
};

/* The loader checks nothing in the tables. The kernel is asked only about what lies outside the module. */
static bool can_read(const struct elf_module *module, uintptr_t start, size_t bytes)
{
    if (start >= module->start && bytes <= excess(module->end, start))
        return true;
    const char *end = (const char *)(start + bytes);
    return !(start >> CPU_ADDRESS_BITS) && os_readable_end((const char *)start, end) == end;
}

static uint32_t load_32(uintptr_t place)
{
    uint32_t value;
    memcpy(&value, (const void *)place, sizeof value);
    return value;
}

/* What follows a record's length and its link to the common record. False for the 64-bit form, which only
 * a record of 4 GB needs. */
static bool find_body(const struct elf_module *module, uintptr_t record, struct frame_bytes *body)
{
    uint32_t length = can_read(module, record, 4) ? load_32(record) : 0;
    *body =
        (struct frame_bytes){(const uint8_t *)(record + 8), (const uint8_t *)(record + 4 + length), false};
    return length >= 4 && length != UINT32_MAX && can_read(module, record + 4, length);
}

bool frame_entry_find(const struct elf_module *module, uintptr_t address, struct frame_entry *entry)
{
    uintptr_t start = (uintptr_t)module->frame_index;
    const struct frame_index *index = (const struct frame_index *)start;
    if (!index || start % _Alignof(struct frame_index) || !can_read(module, start, sizeof *index) ||
        index->version_and_encodings != INDEX_VERSION_AND_ENCODINGS || !index->count)
        return false;
    intptr_t offset = (intptr_t)(address - start);
    size_t row = 0;
    for (size_t count = index->count; count > 1; count -= count / 2) {
        if (!can_read(module, (uintptr_t)&index->rows[row + count / 2], sizeof *index->rows))
            return false;
        if (index->rows[row + count / 2].code_offset <= offset)
            row += count / 2;
    }
    if (!can_read(module, (uintptr_t)&index->rows[row], sizeof *index->rows))
        return false;
    uintptr_t record = start + index->rows[row].record_offset;
    entry->code_start = start + index->rows[row].code_offset;
    return entry->code_start <= address && find_body(module, record, &entry->body) &&
           find_body(module, record + 4 - load_32(record + 4), &entry->common_body);
}

static uint64_t mix_body(uint64_t hash, struct frame_bytes body)
{
    uint64_t word;
    for (; (size_t)(body.end - body.next) > sizeof word; body.next += sizeof word) {
        memcpy(&word, body.next, sizeof word);
        hash = elf_mix(hash, word);
    }
    /* The last word overlaps its neighbour, or the record's head. */
    memcpy(&word, body.end - sizeof word, sizeof word);
    return elf_mix(hash, word);
}

uint64_t frame_entry_fingerprint(const struct frame_entry *entry)
{
    uint64_t hash = mix_body(elf_mix(0, entry->code_start), entry->body);
    return mix_body(hash, entry->common_body);
}

static bool read_augmentation(const uint8_t *letters, struct frame_bytes data, uint8_t *encoding,
                              bool *is_signal)
{
    for (; *letters; letters++) {
        if (*letters == 'R')
            *encoding = frame_read_byte(&data);
        else if (*letters == 'P')
            frame_read_encoded(&data, frame_read_byte(&data));
        else if (*letters == 'L')
            frame_read_byte(&data);
        else if (*letters == 'S')
            *is_signal = true;
        else
            return false;
    }
    return !data.has_failed;
}

bool frame_entry_describe(const struct frame_entry *entry, struct frame_description *description)
{
    *description = (struct frame_description){.code_start = entry->code_start};
    struct frame_bytes common = entry->common_body;
    uint8_t version = frame_read_byte(&common);
    const uint8_t *letters = common.next;
    while (frame_read_byte(&common))
        continue;
    description->code_unit_bytes = frame_read_unsigned(&common);
    description->data_unit_bytes = frame_read_signed(&common);
    if (frame_read_unsigned(&common) != RETURN_ADDRESS_COLUMN || (version != 1 && version != 3))
        return false;
    uint8_t encoding = 0;
    bool is_augmented = *letters != '\0';
    if (is_augmented && (*letters != 'z' || !read_augmentation(letters + 1, frame_read_block(&common),
                                                               &encoding, &description->is_signal)))
        return false;

    struct frame_bytes own = entry->body;
    frame_read_encoded(&own, encoding); /* the start, which the index gave */
    description->code_bytes = frame_read_encoded(&own, encoding);
    if (is_augmented)
        frame_read_block(&own);
    description->common_program = common;
    description->program = own;
    return !common.has_failed && !own.has_failed;
}
