#include "api/precise/types.h"

#include "api/precise/caller.h"
#include "trace/precise/loaders.h"

#include <stdlib.h>

#define REFUSE(format, ...) refuse_call(error, "the type \"%.100s\" " format, info->name, ##__VA_ARGS__)

/* They are in order. */
static bool check_fields(const lgc_type_info *info, const lgc_field *fields, size_t count, size_t from,
                         size_t to, lgc_error *error)
{
    for (const lgc_field *field = fields; field < fields + count; field++) {
        const char *fault = NULL;
        if (field->offset % WORD_BYTES)
            fault = "is not aligned to a word";
        else if (field->offset < from)
            fault = "is in the header; begin the struct with an lgc_header";
        else if (field->offset >= round_down(to, WORD_BYTES))
            fault = from ? "is outside the fixed part" : "is outside the element";
        else if (field > fields && field[-1].offset == field->offset)
            fault = "is listed twice";
        if (fault)
            return REFUSE("has a field \"%.100s\" at offset %zu, which %s", field->name ?: "", field->offset,
                          fault);
    }
    return true;
}

static bool check_shape(const lgc_type_info *info, lgc_error *error)
{
    if (!info->name || !info->name[0])
        return refuse_call(error, "a type needs a name");
    if (info->bytes < sizeof(lgc_header))
        return REFUSE("has %zu bytes, too few for its header; begin the struct with an lgc_header",
                      info->bytes);
    if (info->bytes > space.largest_bytes || info->element_bytes > space.largest_bytes)
        return REFUSE("is larger than any heap");
    if ((info->field_count && !info->fields) || (info->element_field_count && !info->element_fields))
        return REFUSE("has a count of fields, but no list of them");
    if (info->trace && (info->field_count || info->element_field_count))
        return REFUSE("has both fields and a trace callback; let the callback visit the fields too");
    if (info->element_field_count &&
        (!info->element_bytes || (info->element_bytes | info->bytes) % WORD_BYTES))
        return REFUSE("has element fields, so its bytes (%zu) and element_bytes (%zu) must be whole words, "
                      "and not zero",
                      info->bytes, info->element_bytes);
    if (info->field_count > info->bytes || info->element_field_count > info->element_bytes)
        return REFUSE("has more fields than fit in it");
    return true;
}

struct type *type_accept(const lgc_type_info *given, size_t info_bytes, lgc_error *error)
{
    lgc_type_info copy;
    if (!accept_struct(&copy, sizeof copy, given, info_bytes, "lgc_type_info", error) ||
        !check_shape(&copy, error))
        return NULL;
    struct type *type = type_new(&copy);
    if (!type) {
        refuse_call(error, "there is no memory for the type \"%.100s\"", copy.name);
        return NULL;
    }
    const lgc_type_info *info = &type->info;
    if (check_fields(info, info->fields, info->field_count, sizeof(lgc_header), info->bytes, error) &&
        check_fields(info, info->element_fields, info->element_field_count, 0, info->element_bytes, error))
        return type;
    type_free(type);
    return NULL;
}

static bool enter(struct type *type)
{
    const lgc_type_info *info = &type->info;
    lgc_loader *anonymous = info->anonymous_owner ? malloc(sizeof *anonymous) : NULL;
    if (info->anonymous_owner && !anonymous)
        return false;
    type->keeper = anonymous ?: info->loader;
    lock_acquire(&types.lock);
    bool is_entered = types_add(type);
    if (is_entered && anonymous) {
        *anonymous =
            (lgc_loader){.owner = info->anonymous_owner, .parent = info->loader, .is_anonymous = true};
        loaders_add(anonymous);
    }
    if (is_entered && type->keeper) {
        type->next = type->keeper->types;
        type->keeper->types = type;
    }
    lock_release(&types.lock);
    if (!is_entered)
        free(anonymous);
    return is_entered;
}

lgc_type lgc_type_define(lgc_thread *thread, const lgc_type_info *info, size_t info_bytes, lgc_error *error)
{
    CALLER(thread);
    struct type *type = type_accept(info, info_bytes, error);
    if (!type)
        return 0;
    if (type->info.anonymous_owner)
        REQUIRE_OBJECT(type->info.anonymous_owner);
    if (enter(type))
        return type->number;
    REFUSE("does not fit: there is no memory, or there are %d types already", LGC_TYPE_LIMIT);
    type_free(type);
    return 0;
}

const char *lgc_type_name(lgc_type type)
{
    return caller_check_type(__func__, type)->info.name;
}

void *lgc_type_data(lgc_type type)
{
    return caller_check_type(__func__, type)->info.data;
}

void *lgc_type_owner(lgc_thread *thread, lgc_type type)
{
    CALLER(thread);
    const lgc_loader *keeper = caller_check_type(__func__, type)->keeper;
    return keeper ? keeper->owner : NULL;
}

lgc_loader *lgc_loader_new(lgc_thread *thread, const char *name, void *owner, void *data)
{
    CALLER(thread);
    REQUIRE_OBJECT(owner);
    lgc_loader *loader = malloc(sizeof *loader);
    char *own_name = strdup(name ?: "unnamed");
    if (!loader || !own_name) {
        free(loader);
        free(own_name);
        return NULL;
    }
    *loader = (lgc_loader){.owner = owner, .name = own_name, .data = data};
    lock_acquire(&types.lock);
    loaders_add(loader);
    lock_release(&types.lock);
    return loader;
}
