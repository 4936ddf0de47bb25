#include "cli/census/labels.h"

#include "cli/census/memo.h"
#include "cli/command.h"
#include "cli/reading/names.h"

#include <search.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Room for a C++ template's name. */
    LABEL_BYTES = 2048,
    /* Several times the names of the largest programs. Further ones all become NAME_OF_THE_REST. */
    MOST_STORED_BYTES = 64 * 1024 * 1024,
};

struct label {
    size_t number;
    char text[];
};

static size_t count;

static int by_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

static const char *stored(const char *text)
{
    static void *tree;
    static size_t stored_bytes;
    const char *const *known = tfind(text, &tree, by_text);
    if (!known && stored_bytes > MOST_STORED_BYTES)
        known = tfind(text = NAME_OF_THE_REST, &tree, by_text);
    if (known)
        return *known;
    size_t text_bytes = strlen(text) + 1;
    struct label *label = allocated(1, sizeof *label + text_bytes);
    label->number = count++;
    memcpy(label->text, text, text_bytes);
    stored_bytes += sizeof *label + text_bytes;
    if (!tsearch(label->text, &tree, by_text))
        fail(STATUS_FAILED, "out of memory");
    return label->text;
}

size_t label_number(const char *label)
{
    return ((const struct label *)(const void *)(label - offsetof(struct label, text)))->number;
}

size_t label_count(void)
{
    return count;
}

const char *label_of_text(struct jfr_value text)
{
    char buffer[LABEL_BYTES];
    return jfr_text(text, buffer, sizeof buffer) && buffer[0] ? stored(buffer) : NULL;
}

static const char *element_type(char *descriptor)
{
    static const char letters[] = "ZBCSIJFD";
    static const char *const primitives[] = {"boolean", "byte", "char",  "short",
                                             "int",     "long", "float", "double"};
    size_t length = strlen(descriptor);
    if (length > 2 && descriptor[0] == 'L' && descriptor[length - 1] == ';') {
        descriptor[length - 1] = '\0';
        return descriptor + 1;
    }
    const char *letter = length == 1 ? strchr(letters, descriptor[0]) : NULL;
    return letter ? primitives[letter - letters] : NULL;
}

static const char *java_label(char *name)
{
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    size_t dimensions = strspn(name, "[");
    const char *element = dimensions ? element_type(name + dimensions) : NULL;
    if (!element)
        return stored(name);
    char spelled[2 * LABEL_BYTES + sizeof "boolean"];
    char *end = stpcpy(spelled, element);
    while (dimensions-- > 0)
        end = stpcpy(end, "[]");
    return stored(spelled);
}

const char *label_of_class(struct jfr_value class, const struct recorded_run *run)
{
    static struct memo memo;
    const void **label = memo_place(&memo, class, run);
    if (*label)
        return *label;
    char name[LABEL_BYTES];
    if (!jfr_text(jfr_field(class, "name"), name, sizeof name) || !name[0])
        return *label = stored(LABEL_OF_THE_UNKNOWN);
    return *label = run->runtime == RUNTIME_LUCIDGC ? stored(name) : java_label(name);
}

const char *label_of_loader(struct jfr_value class, const struct recorded_run *run)
{
    static struct memo memo;
    if (run->runtime == RUNTIME_LUCIDGC)
        return NULL;
    const void **label = memo_place(&memo, class, run);
    if (*label)
        return *label;
    struct jfr_value loader = jfr_field(class, "classLoader"), type = jfr_field(loader, "type");
    return *label = label_of_text(jfr_field(loader, "name"))
                        ?: jfr_is_null(type) ? NULL
                                             : label_of_class(type, run);
}

const char *label_of_pair(const char *first, const char *second)
{
    char text[sizeof "18446744073709551615\n18446744073709551615"];
    snprintf(text, sizeof text, "%zu\n%zu", label_number(first), label_number(second));
    return stored(text);
}
