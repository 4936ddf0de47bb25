#include "cli/live/printable.h"

#include "cli/command.h"
#include "formats/reading/utf8.h"

#include <stdlib.h>
#include <string.h>

/* The bytes of the control character that well-formed UTF-8 starts with, or 0. */
static size_t control_bytes(const unsigned char *text)
{
    if (text[0] == 0xC2)
        return text[1] < 0xA0 ? 2 : 0;
    return (text[0] < ' ' && text[0] != '\n') || text[0] == 0x7F;
}

char *printable_lines(const char *text, size_t most_bytes)
{
    size_t length = strnlen(text, most_bytes);
    char *copy = malloc(length * UTF8_REPAIR_GROWTH + 1);
    if (!copy)
        fail(STATUS_FAILED, "out of memory");
    *utf8_repair(copy, text, length) = '\0';
    for (char *next = copy; *next; next++)
        memset(next, '?', control_bytes((unsigned char *)next));
    return copy;
}

void printable_name(char *name, size_t bytes)
{
    name[bytes - 1] = '\0';
    for (; *name; name++)
        if (*name < ' ' || *name > '~' || strchr("\"\\", *name))
            *name = '?';
}
