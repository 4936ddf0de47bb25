#include "trace/precise/types.h"

#include "trace/precise/value.h"

#include <stdlib.h>
#include <string.h>

struct tagging tagging;
struct types types;

/* No number from the runtime's first up to here is free. */
static lgc_type lowest_free = LGC_FIRST_RUNTIME_TYPE;

static size_t name_bytes(const char *name)
{
    return name ? strlen(name) + 1 : 0;
}

static size_t fields_bytes(const lgc_field *fields, size_t count)
{
    size_t bytes = count * sizeof *fields;
    for (size_t i = 0; i < count; i++)
        bytes += name_bytes(fields[i].name);
    return bytes;
}

static const char *copy_name(const char *name, char **text)
{
    const char *copy = name ? *text : NULL;
    if (name)
        *text = mempcpy(*text, name, name_bytes(name));
    return copy;
}

static int compare_offsets(const void *one, const void *other)
{
    size_t offsets[] = {((const lgc_field *)one)->offset, ((const lgc_field *)other)->offset};
    return (offsets[0] > offsets[1]) - (offsets[0] < offsets[1]);
}

static void copy_fields(lgc_field *copies, const lgc_field *fields, size_t count, char **text)
{
    for (size_t i = 0; i < count; i++)
        copies[i] = (lgc_field){copy_name(fields[i].name, text), fields[i].offset};
    qsort(copies, count, sizeof *copies, compare_offsets);
}

/* The lists and then the names lie in one allocation, which starts at `info.fields`. */
struct type *type_new(const lgc_type_info *info)
{
    struct type *type = malloc(sizeof *type);
    lgc_field *fields =
        malloc(fields_bytes(info->fields, info->field_count) +
               fields_bytes(info->element_fields, info->element_field_count) + strlen(info->name) + 1);
    if (!type || !fields) {
        free(type);
        free(fields);
        return NULL;
    }
    char *text = (char *)(fields + info->field_count + info->element_field_count);
    copy_fields(fields, info->fields, info->field_count, &text);
    copy_fields(fields + info->field_count, info->element_fields, info->element_field_count, &text);
    *type = (struct type){.info = *info};
    type->info.name = copy_name(info->name, &text);
    type->info.fields = fields;
    type->info.element_fields = fields + info->field_count;
    return type;
}

void type_free(struct type *type)
{
    free((void *)type->info.fields);
    free(type);
}

static void set_layout(struct type *type)
{
    const lgc_type_info *info = &type->info;
    uint64_t bitmap = 0;
    size_t count = 0;
    for (; count < info->field_count && info->fields[count].offset < 64 * WORD_BYTES; count++)
        bitmap |= UINT64_C(1) << (info->fields[count].offset / WORD_BYTES);
    if (count < info->field_count || info->element_field_count || info->trace ||
        type_is_reference(type->number))
        bitmap |= LAYOUT_HAS_MORE;
    type->bitmap = bitmap | (type->keeper ? LAYOUT_HAS_MORE : 0);
    ((struct layout *)types.layouts.data)[type->number] = (struct layout){{bitmap, type->bitmap}};
}

bool types_add(struct type *type)
{
    while (type_find(lowest_free))
        lowest_free++;
    lgc_type number = type->number ?: lowest_free;
    if (number == LGC_TYPE_LIMIT || !buffer_reserve(&types.layouts, (number + 1) * sizeof(struct layout)))
        return false;
    struct type ***page = &types.pages[number / TYPES_PER_PAGE];
    if (!*page)
        *page = calloc(TYPES_PER_PAGE, sizeof **page);
    if (!*page)
        return false;
    type->number = number;
    set_layout(type);
    __atomic_store_n(&(*page)[number % TYPES_PER_PAGE], type, __ATOMIC_RELEASE);
    return true;
}

void types_remove(const struct type *type)
{
    types.pages[type->number / TYPES_PER_PAGE][type->number % TYPES_PER_PAGE] = NULL;
    lowest_free = type->number < lowest_free ? type->number : lowest_free;
}

void types_exchange_info(struct type *type, struct type *other)
{
    lgc_type_info info = type->info;
    type->info = other->info;
    other->info = info;
    set_layout(type);
}
