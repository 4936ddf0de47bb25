#include "cli/reading/names.h"

#include "cli/command.h"

#include <search.h>
#include <string.h>

/* Together they bound the memory at 5 MB. */
enum {
    MOST_NAMES = 8192,
    NAME_BYTES = 512,
};

static int by_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *name_of(struct jfr_value value)
{
    static void *tree;
    static size_t count;
    char text[NAME_BYTES];
    if (!jfr_text(value, text, sizeof text) || !text[0])
        return NULL;
    const char *const *known = tfind(text, &tree, by_text);
    if (known)
        return *known;
    if (count == MOST_NAMES)
        return NAME_OF_THE_REST;
    count++;
    char *name = formatted("%s", text);
    if (!tsearch(name, &tree, by_text))
        fail(STATUS_FAILED, "out of memory");
    return name;
}

bool name_is(const char *name, const char *other)
{
    return name && strcmp(name, other) == 0;
}

bool name_is_among(const char *name, const char *const *list)
{
    while (*list && !name_is(name, *list))
        list++;
    return *list != NULL;
}
