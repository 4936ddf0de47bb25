#include "cli/why/output.h"

#include "cli/json.h"

static struct json_object *amount_as_json(struct amount amount)
{
    struct json_object *object = json_new_object();
    json_set(object, "objects", json_unsigned(amount.objects));
    json_set(object, "bytes", json_unsigned(amount.bytes));
    return object;
}

static struct json_object *step_as_json(const struct path_step *step)
{
    struct json_object *object = json_new_object();
    json_set(object, "edge", json_text(step->edge));
    json_set(object, "text", json_text(step->text));
    json_set(object, "objects", json_unsigned(step->objects));
    json_set(object, "guess", json_boolean(step->is_guess));
    return object;
}

static struct json_object *retainer_as_json(const struct retainer *retainer, bool has_type)
{
    struct json_object *object = json_new_object();
    json_set(object, "title", json_text(retainer->title));
    json_set(object, "type", json_text(retainer->type));
    json_set(object, "id", json_unsigned(retainer->id));
    json_set(object, "siblings", json_unsigned(retainer->siblings));
    json_set(object, "retained", amount_as_json(retainer->retained));
    if (has_type)
        json_set(object, "matching", amount_as_json(retainer->matching));
    struct json_object *holdings = json_set(object, "holds", json_new_array());
    for (size_t index = 0; index < retainer->holding_count; index++) {
        const struct holding *holding = &retainer->holdings[index];
        json_set(json_append(holdings, amount_as_json(holding->amount)), "type", json_text(holding->type));
    }
    json_set(object, "root", json_text(retainer->root));
    json_set(object, "root_kind", json_text(retainer->root_kind));
    json_set(object, "shared", json_boolean(retainer->is_shared));
    json_set(object, "guess", json_boolean(retainer->is_guess));
    struct json_object *path = json_set(object, "path", json_new_array());
    for (size_t index = 0; index < retainer->step_count; index++)
        json_append(path, step_as_json(&retainer->steps[index]));
    return object;
}

void output_retainers_as_json(const struct retainers *retainers)
{
    struct json_object *object = json_new_object();
    json_set(object, "reachable", amount_as_json(retainers->reachable));
    json_set(object, "unreachable", amount_as_json(retainers->unreachable));
    bool has_type = retainers->matching_type_count > 0;
    if (has_type) {
        json_set(object, "matching", amount_as_json(retainers->matching));
        struct json_object *types = json_set(object, "types", json_new_array());
        for (size_t index = 0; index < retainers->matching_type_count; index++)
            json_append(types, json_text(retainers->matching_types[index]));
    }
    struct json_object *entries = json_set(object, "retainers", json_new_array());
    for (size_t index = 0; index < retainers->count; index++)
        json_append(entries, retainer_as_json(&retainers->entries[index], has_type));
    json_set(object, "omitted", json_unsigned(retainers->omitted));
    json_print(stdout, object, JSON_INDENTED);
    putchar('\n');
}
