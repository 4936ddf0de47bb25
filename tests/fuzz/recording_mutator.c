/* Changes one record of a recording and mends the sizes and links around it. Blind changes would nearly all
 * be refused at once, and never reach the code that adds up and prints. */
#include "formats/ustar.h"
#include "harness.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_BYTES = 68,
    SIZE_AT = 8,
    CHECKPOINT_AT = 16,
    METADATA_AT = 24,
    TYPE_METADATA = 0,
    TYPE_CHECKPOINT = 1,
    LONGEST_NUMBER_BYTES = 9,
    MOST_PIECES = 1 << 14,
    MOST_BYTES = 1 << 20,
    ROOM_BYTES = 64,
};

/* A chunk's header, or a record without its size. */
struct piece {
    const uint8_t *start, *end;
    bool is_header;
};

static struct piece pieces[MOST_PIECES + 1];
static size_t piece_count;
static uint8_t changed[MOST_BYTES + MOST_PIECES * LONGEST_NUMBER_BYTES], joined[MOST_BYTES];

static size_t below(size_t limit)
{
    return limit ? (size_t)random() % limit : 0;
}

static uint64_t take_number(const uint8_t **next, const uint8_t *end)
{
    uint64_t number = 0;
    for (unsigned shift = 0; *next < end; shift += 7) {
        uint64_t byte = *(*next)++;
        if (byte < 0x80 || shift == 56)
            return number | byte << shift;
        number |= (byte & 0x7F) << shift;
    }
    return number;
}

static uint8_t *put_number(uint8_t *out, uint64_t number, size_t least_bytes)
{
    for (size_t count = 1; count < LONGEST_NUMBER_BYTES && (number >= 0x80 || count < least_bytes); count++) {
        *out++ = number | 0x80;
        number >>= 7;
    }
    *out = (uint8_t)number;
    return out + 1;
}

static bool split(const uint8_t *next, const uint8_t *end)
{
    for (piece_count = 0; next < end && piece_count < MOST_PIECES; next = pieces[piece_count++].end) {
        const uint8_t *start = next;
        bool is_header = end - next >= HEADER_BYTES && memcmp(next, "FLR", sizeof "FLR") == 0;
        uint64_t bytes = is_header ? HEADER_BYTES : take_number(&next, end);
        if (bytes > (size_t)(end - start) || start + bytes <= next)
            break;
        pieces[piece_count] = (struct piece){next, start + bytes, is_header};
    }
    return piece_count > 1 && pieces[0].is_header;
}

static void put_offset(uint8_t *chunk, size_t field, const uint8_t *place)
{
    uint64_t offset = htobe64((uint64_t)(place - chunk));
    memcpy(chunk + field, &offset, sizeof offset);
}

/* Returns zero if it is too long. */
static size_t join(size_t most_bytes)
{
    uint8_t *out = joined, *chunk = joined, *checkpoint = NULL;
    for (const struct piece *piece = pieces; piece < pieces + piece_count; piece++) {
        const uint8_t *next = piece->start;
        uint8_t *record = out;
        if ((size_t)(out - joined + (piece->end - next)) + ROOM_BYTES > most_bytes)
            return 0;
        if (piece->is_header) {
            chunk = out;
            checkpoint = NULL;
            out = mempcpy(out, next, HEADER_BYTES);
            continue;
        }
        uint64_t type = take_number(&next, piece->end);
        out = put_number(record + 3, type, 1);
        if (type == TYPE_CHECKPOINT) {
            for (int field = 0; field < 3; field++)
                take_number(&next, piece->end);
            out =
                put_number(put_number(put_number(out, 0, 1), 0, 1), checkpoint ? checkpoint - record : 0, 1);
            checkpoint = record;
        }
        out = mempcpy(out, next, (size_t)(piece->end - next));
        put_number(record, (uint64_t)(out - record), 3);
        put_offset(chunk, SIZE_AT, out);
        if (type <= TYPE_CHECKPOINT)
            put_offset(chunk, type == TYPE_METADATA ? METADATA_AT : CHECKPOINT_AT, record);
    }
    return (size_t)(out - joined);
}

static uint64_t another_number(uint64_t old, unsigned seed)
{
    uint64_t power = UINT64_C(1) << (seed >> 8) % 64;
    const uint64_t numbers[] = {0,     1,         old + 1,   old - 1,   old * 2,       old << 10, ~old,
                                power, power - 1, INT32_MAX, INT64_MAX, INT64_MIN + 1, UINT64_MAX};
    return numbers[seed % COUNT_OF(numbers)];
}

/* Writes the changed record to `out`, and returns its end. */
static uint8_t *replace_number(struct piece *piece, size_t index, unsigned seed, uint8_t *out)
{
    const uint8_t *place = piece->start;
    while (index-- > 0)
        take_number(&place, piece->end);
    const uint8_t *after = place;
    uint64_t number = another_number(take_number(&after, piece->end), seed);
    uint8_t *rest = put_number(mempcpy(out, piece->start, (size_t)(place - piece->start)), number, 1);
    uint8_t *end = mempcpy(rest, after, (size_t)(piece->end - after));
    *piece = (struct piece){out, end, false};
    return end;
}

/* Sums overflow, and advice is given, only if many events of a type agree. */
static void change_number(struct piece *piece, bool in_later_ones_too)
{
    size_t count = 0;
    for (const uint8_t *next = piece->start; next < piece->end; count++)
        take_number(&next, piece->end);
    size_t index = 1 + below(count);
    unsigned seed = (unsigned)random();
    uint8_t type = *piece->start, *out = changed;
    for (struct piece *each = piece; each < (in_later_ones_too ? pieces + piece_count : piece + 1); each++)
        if (!each->is_header && *each->start == type)
            out = replace_number(each, index, seed, out);
}

static void change_bytes(struct piece *piece)
{
    size_t bytes = (size_t)(piece->end - piece->start);
    memcpy(changed, piece->start, bytes);
    size_t new_bytes =
        LLVMFuzzerMutate(changed, bytes, bytes + (piece->is_header ? 0 : below(2) * ROOM_BYTES));
    *piece = (struct piece){changed, changed + (piece->is_header ? bytes : new_bytes), piece->is_header};
}

/* Half of the time each type of record is as likely as any other, so that the rare ones get their turn. */
static struct piece *choose(void)
{
    struct piece *chosen = &pieces[below(piece_count)];
    size_t salt = below(2) ? below(256) : 0, start = below(piece_count);
    for (size_t index = 0; salt && index < piece_count; index++) {
        struct piece *each = &pieces[(start + index) % piece_count];
        if ((uint8_t)((*each->start ^ salt) * 157) < (uint8_t)((*chosen->start ^ salt) * 157))
            chosen = each;
    }
    return chosen;
}

static void change_piece(void)
{
    struct piece *piece = choose(), other = pieces[1 + below(piece_count - 1)];
    size_t way = below(10), later_bytes = (size_t)(pieces + piece_count - piece - 1) * sizeof *piece;
    if (way < 2 || piece->is_header) {
        change_bytes(piece);
    } else if (way == 2) {
        memmove(piece, piece + 1, later_bytes);
        piece_count--;
    } else if (way == 3) {
        memmove(piece + 2, piece + 1, later_bytes);
        piece[1] = other;
        piece_count++;
    } else {
        change_number(piece, way > 6);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t most_bytes, unsigned seed)
{
    srandom(seed);
    if (below(10) && most_bytes <= MOST_BYTES && bytes <= most_bytes && split(data, data + bytes)) {
        change_piece();
        size_t joined_bytes = join(most_bytes);
        memcpy(data, joined, joined_bytes);
        if (joined_bytes)
            return joined_bytes;
    }
    if (bytes < USTAR_BLOCK_BYTES ||
        memcmp(data, ARCHIVE_RECORDING_NAME, sizeof ARCHIVE_RECORDING_NAME) != 0 || below(2))
        return LLVMFuzzerMutate(data, bytes, most_bytes);
    struct ustar_header *header = (struct ustar_header *)data;
    LLVMFuzzerMutate((uint8_t *)header->size, sizeof header->size, sizeof header->size);
    snprintf(header->checksum, sizeof header->checksum, "%06o", (unsigned)ustar_checksum(header) & 0777777);
    return bytes;
}
