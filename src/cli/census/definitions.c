#include "cli/census/definitions.h"

#include "cli/census/labels.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Bounds a list at 32 MB. Further ones count for their name only. */
    MOST_DEFINITIONS = 1024 * 1024,
};

void definitions_add(struct definitions *definitions, struct definition definition)
{
    if (definitions->count == MOST_DEFINITIONS)
        return;
    if (definitions->count == definitions->capacity) {
        definitions->capacity = 2 * definitions->capacity + 1;
        definitions->all = resized(definitions->all, definitions->capacity, sizeof definition);
    }
    definitions->all[definitions->count++] = definition;
}

void definitions_copy(struct definitions *copy, const struct definitions *original)
{
    copy->count = 0;
    for (size_t index = 0; index < original->count; index++)
        definitions_add(copy, original->all[index]);
}

void definitions_clear(struct definitions *definitions)
{
    free(definitions->all);
    *definitions = (struct definitions){0};
}

static int compare_labels(const char *first, const char *second)
{
    return (label_number(first) > label_number(second)) - (label_number(first) < label_number(second));
}

static int by_loader(const void *left, const void *right)
{
    const struct definition *first = left, *second = right;
    return compare_labels(first->name, second->name) ?: compare_labels(first->loader, second->loader);
}

static int by_size(const void *left, const void *right)
{
    const struct definition *first = left, *second = right;
    int order = (first->amount.bytes < second->amount.bytes) - (first->amount.bytes > second->amount.bytes);
    return compare_labels(first->name, second->name) ?: order ?: strcmp(first->loader, second->loader);
}

void definitions_finish(struct definitions *definitions)
{
    if (!definitions->count)
        return;
    /* In a JVM's own recording, loaders without a name cannot be told apart. */
    qsort(definitions->all, definitions->count, sizeof *definitions->all, by_loader);
    struct definition *kept = definitions->all;
    for (const struct definition *each = kept + 1; each < definitions->all + definitions->count; each++)
        if (by_loader(kept, each) == 0)
            amount_add(&kept->amount, each->amount);
        else
            *++kept = *each;
    definitions->count = (size_t)(kept + 1 - definitions->all);
    qsort(definitions->all, definitions->count, sizeof *definitions->all, by_size);
}

struct definitions definitions_named(const struct definitions *definitions, const char *name)
{
    size_t start = 0;
    for (size_t limit = definitions->count; start < limit;) {
        size_t middle = (start + limit) / 2;
        if (compare_labels(definitions->all[middle].name, name) < 0)
            start = middle + 1;
        else
            limit = middle;
    }
    size_t end = start;
    while (end < definitions->count && definitions->all[end].name == name)
        end++;
    return (struct definitions){.count = end - start, .all = end > start ? definitions->all + start : NULL};
}

size_t definitions_loader_count(const struct definitions *definitions)
{
    bool *is_seen = allocated(label_count() + 1, sizeof *is_seen);
    size_t count = 0;
    for (size_t index = 0; index < definitions->count; index++) {
        size_t number = label_number(definitions->all[index].loader);
        count += !is_seen[number];
        is_seen[number] = true;
    }
    free(is_seen);
    return count;
}

struct json_object *definitions_json(struct definitions definitions)
{
    struct json_object *list = json_new_array();
    for (size_t index = 0; index < definitions.count; index++) {
        struct json_object *row = json_append(list, json_new_object());
        json_set(row, "name", json_text(definitions.all[index].loader));
        json_set(row, "objects", json_integer(definitions.all[index].amount.objects));
        json_set(row, "bytes", json_integer(definitions.all[index].amount.bytes));
    }
    return list;
}
