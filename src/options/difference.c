#include "options/table.h"

#include <string.h>

static bool is_equal(enum option_kind kind, const char *one, const char *other)
{
    switch (kind) {
    case OPTION_SIZE:
    case OPTION_DURATION:
        return memcmp(one, other, sizeof(size_t)) == 0;
    case OPTION_CHOICE:
    case OPTION_COUNT:
    case OPTION_OPTIONAL_SWITCH:
        return memcmp(one, other, sizeof(unsigned)) == 0;
    case OPTION_SWITCH:
        return memcmp(one, other, sizeof(bool)) == 0;
    case OPTION_FILE:
    case OPTION_TEXT:
        return strcmp(one, other) == 0;
    }
    __builtin_unreachable();
}

const char *options_first_difference(const struct options *one, const struct options *other)
{
    for (const struct option_declaration *option = option_table; option->key[0]; option++)
        if (!is_equal(option->kind, (const char *)one + option->offset, (const char *)other + option->offset))
            return option->key;
    return NULL;
}

void options_copy_recording(struct options *to, const struct options *from)
{
    memcpy(&to->jfr_max_bytes, &from->jfr_max_bytes,
           offsetof(struct options, log_path) - offsetof(struct options, jfr_max_bytes));
}
