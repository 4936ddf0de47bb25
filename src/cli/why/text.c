#include "cli/why/text.h"

#include "cli/live/printable.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Room for a C++ class with several nested templates. */
enum {
    LONGEST_NAME_BYTES = 2048,
};

char *text_shown(const char *name)
{
    char *copy = printable_lines(name, LONGEST_NAME_BYTES);
    for (char *newline = copy; (newline = strchr(newline, '\n'));)
        *newline = '?';
    return copy;
}

struct grouped_number text_grouped(uint64_t number)
{
    struct grouped_number grouped = {0};
    char digits[sizeof grouped.text], *next = grouped.text;
    int length = snprintf(digits, sizeof digits, "%" PRIu64, number);
    for (int index = 0; index < length; index++) {
        if (index > 0 && (length - index) % 3 == 0)
            *next++ = ',';
        *next++ = digits[index];
    }
    return grouped;
}
