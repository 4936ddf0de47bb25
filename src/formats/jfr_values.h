/* How a JFR file encodes numbers, texts and records. */
#pragma once

#include "formats/bytes.h"

enum {
    /* A record's size is padded to this, so that it can be filled in last. Its type follows. */
    JFR_SIZE_BYTES = 4,
    JFR_RECORD_HEAD_BYTES = JFR_SIZE_BYTES + 1,
};

#define JFR_NO_LONG ((uint64_t)INT64_MIN)
#define JFR_NO_INT ((uint64_t)(uint32_t)INT32_MIN)

/* Integers of any width, keys of constants, booleans, and bytes below 128. */
void jfr_add_numbers(struct bytes *out, const uint64_t *numbers, size_t count);
#define JFR_ADD(out, ...)                                                                                    \
    jfr_add_numbers(out, (const uint64_t[]){__VA_ARGS__},                                                    \
                    sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* NULL stays that. A longer text is cut between two characters. */
void jfr_add_text(struct bytes *out, const char *text, size_t most_bytes);
void jfr_add_fraction(struct bytes *out, uint64_t part, uint64_t whole);
void jfr_add_no_fraction(struct bytes *out);

/* The first returns what the second needs. */
size_t jfr_begin_record(struct bytes *out, unsigned type);
void jfr_end_record(struct bytes *out, size_t start);

void jfr_put_record_size(char *place, size_t bytes);
size_t jfr_record_size(const char *place);
void jfr_put_big_endian(char *place, uint64_t value);
