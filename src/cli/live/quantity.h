/* Sizes and durations short enough for a table. */
#pragma once

#include <stdint.h>

struct brief_quantity {
    char text[24];
};

struct brief_quantity quantity_of_bytes(uint64_t bytes);     /* 512K, 12.3M, 1.5G */
struct brief_quantity quantity_of_pause(uint64_t pause_ns);  /* 0.123ms, 45.678s */
struct brief_quantity quantity_of_uptime(uint64_t since_ns); /* 12.3s, 4m05s, 6h07m08s, 9d10h11m */
