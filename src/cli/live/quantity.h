/* Durations as people type them, and sizes and durations short enough for a table. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads "1s", "250ms", "2m", "1.5 hours" and the like. A number without a unit counts seconds. */
bool duration_read(const char *text, uint64_t *duration_ns);

struct brief_quantity {
    char text[24];
};

struct brief_quantity quantity_of_bytes(uint64_t bytes);     /* 512K, 12.3M, 1.5G */
struct brief_quantity quantity_of_pause(uint64_t pause_ns);  /* 0.123ms, 45.678s */
struct brief_quantity quantity_of_uptime(uint64_t since_ns); /* 12.3s, 4m05s, 6h07m08s, 9d10h11m */
