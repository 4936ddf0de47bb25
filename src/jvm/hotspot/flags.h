/* The JVM's -XX flags, where it keeps them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In bytes, but for the count. */
struct flag_table {
    const char *first;
    size_t count, stride, name_offset, address_offset;
};

/* `missing` is as in tables.h. */
struct flag_table flags_table(const char **missing);

/* NULL if there is no such flag. */
void *flags_address(const char *name);

/* False, or 0, also if there is none. */
bool flags_is_on(const char *name);
/* For a size, which has 64 bits in every release. */
uint64_t flags_size(const char *name);
/* For a small number, whose width differs between releases. */
uint32_t flags_number(const char *name);
