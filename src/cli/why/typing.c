#include "cli/why/typing.h"

#include "cli/command.h"
#include "cli/why/text.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SUGGESTIONS = 5,
    /* Bounds the work of comparing a mistyped name with every type. */
    LONGEST_COMPARED_BYTES = 64,
    /* A name counts as mistyped with one wrong letter, and another for each this many. */
    LETTERS_PER_MISTAKE = 4,
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct type *)left)->name, ((const struct type *)right)->name);
}

static struct type *type_named(struct typing *types, const char *name)
{
    struct type key = {
        .name = text_shown(*name ? name : "(unnamed)"), .index = types->count, .is_wanted = true};
    struct type **known = tfind(&key, &types->by_name, by_name);
    if (known) {
        free(key.name);
        return *known;
    }
    struct type *type = allocated(1, sizeof *type);
    *type = key;
    if (!tsearch(type, &types->by_name, by_name))
        fail(STATUS_FAILED, "out of memory");
    if ((types->count & (types->count + 1)) == 0)
        types->all = resized(types->all, 2 * (size_t)types->count + 1, sizeof *types->all);
    return types->all[types->count++] = type;
}

/* V8 names a string by its contents and a closure by its function, so those go by their node type. */
struct typing typing_gather(const struct heapsnapshot *snapshot)
{
    bool is_root[SNAPSHOT_MOST_WORDS] = {0}, has_type_name[SNAPSHOT_MOST_WORDS] = {0};
    for (size_t index = 0; index < snapshot->node_types.count; index++) {
        const char *word = snapshot->node_types.words[index];
        is_root[index] = strcmp(word, "synthetic") == 0;
        has_type_name[index] = strcmp(word, "object") == 0 || strcmp(word, "native") == 0;
    }
    struct typing types = {.of_node = allocated(snapshot->node_count, sizeof(uint32_t))};
    struct type **of_string = allocated(snapshot->string_count, sizeof *of_string);
    struct type *of_node_type[SNAPSHOT_MOST_WORDS] = {0};
    for (uint32_t index = 0; index < snapshot->node_count; index++) {
        const struct snapshot_node *node = &snapshot->nodes[index];
        if (index == 0 || is_root[node->type]) {
            types.of_node[index] = NO_TYPE;
            continue;
        }
        struct type **type = has_type_name[node->type] ? &of_string[node->name] : &of_node_type[node->type];
        if (!*type) {
            char *name = has_type_name[node->type]
                             ? formatted("%s", heapsnapshot_string(snapshot, node->name))
                             : formatted("(%s)", snapshot->node_types.words[node->type]);
            *type = type_named(&types, name);
            free(name);
        }
        (*type)->bytes += node->bytes;
        types.of_node[index] = (*type)->index;
    }
    free(of_string);
    return types;
}

static void free_type(void *type)
{
    free(((struct type *)type)->name);
    free(type);
}

void typing_free(struct typing *types)
{
    tdestroy(types->by_name, free_type);
    free(types->all);
    free(types->of_node);
}

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* The fewest letters to add, drop or change so that `wanted` is a part of `name`. */
static size_t mistakes(const char *wanted, size_t length, const char *name)
{
    size_t costs[LONGEST_COMPARED_BYTES + 1], fewest = length;
    for (size_t index = 0; index <= length; index++)
        costs[index] = index;
    for (; *name; name++) {
        size_t diagonal = 0;
        for (size_t index = 1; index <= length; index++) {
            size_t changed =
                diagonal + (tolower((unsigned char)*name) != tolower((unsigned char)wanted[index - 1]));
            diagonal = costs[index];
            costs[index] = least(changed, least(costs[index], costs[index - 1]) + 1);
        }
        fewest = least(fewest, costs[length]);
    }
    return fewest;
}

struct suggestion {
    const struct type *type;
    size_t mistakes; /* SIZE_MAX if it is not alike */
};

static int by_likeness_then_size(const void *left_item, const void *right_item)
{
    const struct suggestion *left = left_item, *right = right_item;
    if (left->mistakes != right->mistakes)
        return left->mistakes < right->mistakes ? -1 : 1;
    if (left->type->bytes != right->type->bytes)
        return left->type->bytes > right->type->bytes ? -1 : 1;
    return by_name(left->type, right->type);
}

static char *suggest(const struct typing *types, const char *name)
{
    if (!types->count)
        return formatted("no type is named \"%s\": the dump has no objects", name);
    struct suggestion *suggestions = allocated(types->count, sizeof *suggestions);
    size_t length = strnlen(name, LONGEST_COMPARED_BYTES);
    for (uint32_t index = 0; index < types->count; index++) {
        size_t count = mistakes(name, length, types->all[index]->name);
        bool is_alike = count < length && count <= 1 + length / LETTERS_PER_MISTAKE;
        suggestions[index] = (struct suggestion){types->all[index], is_alike ? count : SIZE_MAX};
    }
    qsort(suggestions, types->count, sizeof *suggestions, by_likeness_then_size);
    bool has_alike = suggestions[0].mistakes != SIZE_MAX;
    char *message = formatted("no type is named \"%s\"; %s", name, has_alike ? "try" : "the largest are");
    for (size_t index = 0; index < least(types->count, MOST_SUGGESTIONS); index++) {
        if (suggestions[index].mistakes != suggestions[0].mistakes)
            break;
        char *longer = formatted("%s%s \"%s\"", message, index ? "," : "", suggestions[index].type->name);
        free(message);
        message = longer;
    }
    free(suggestions);
    return message;
}

static int lacks(const char *name, const char *part)
{
    return !strcasestr(name, part);
}

static bool want_matching(struct typing *types, const char *name, int (*differs)(const char *, const char *))
{
    bool has_any = false;
    for (uint32_t index = 0; index < types->count; index++)
        has_any |= types->all[index]->is_wanted = !differs(types->all[index]->name, name);
    return has_any;
}

char *typing_want(struct typing *types, const char *name)
{
    char *shown = text_shown(name);
    bool is_found = want_matching(types, shown, strcmp) || want_matching(types, shown, strcasecmp) ||
                    want_matching(types, shown, lacks);
    char *message = is_found ? NULL : suggest(types, shown);
    free(shown);
    return message;
}
