/* Quantities as text. Each result lasts until the end of the expression that asked for it. */
#pragma once

#include <stdint.h>

struct quantity {
    char text[48];
};

/* For people: three digits and a unit, such as "1.25 MB" and "340 us". Units of size are powers of 1024. */
struct quantity readable_size(double bytes);
struct quantity readable_time(double ns);

/* Exact, such as "1.000250" for 1000250 with 6 decimals. */
struct quantity fixed_point(int64_t number, int decimals);
/* ISO 8601 in UTC, to the microsecond. */
struct quantity iso_date(int64_t epoch_ns);
