/* cmocka, with the headers that it expects before it and assertions on text and bounds. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define assert_at_least(value, minimum) assert_in_range(value, minimum, UINTMAX_MAX)
#define assert_at_most(value, maximum) assert_in_range(value, 0, maximum)

#define assert_contains(text, part)                                                                          \
    check_text(strstr(text, part) != NULL, text, "contain", part, __FILE__, __LINE__)
#define assert_lacks(text, part)                                                                             \
    check_text(strstr(text, part) == NULL, text, "lack", part, __FILE__, __LINE__)
#define assert_starts_with(text, part)                                                                       \
    check_text(strstr(text, part) == (text), text, "start with", part, __FILE__, __LINE__)
#define assert_filled(memory, byte, size) check_filled(memory, byte, size, __FILE__, __LINE__)

void check_text(int holds, const char *text, const char *relation, const char *part, const char *file,
                int line);
void check_filled(const void *memory, int byte, size_t size, const char *file, int line);
