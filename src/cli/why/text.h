/* Names and numbers as `why` shows them. */
#pragma once

#include <stdint.h>

/* A copy for the caller to free: one line of UTF-8 without control characters. */
char *text_shown(const char *name);

/* Lasts until the end of the expression that asked for it. */
struct grouped_number {
    char text[sizeof "18,446,744,073,709,551,615"];
};

struct grouped_number text_grouped(uint64_t number);
