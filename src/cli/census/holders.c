#include "cli/census/holders.h"

#include "cli/census/java_names.h"
#include "cli/census/labels.h"
#include "cli/command.h"
#include "cli/reading/names.h"

static const char *const holding_names[] = {
    [HOLDING_FIELD] = "field",   [HOLDING_ELEMENT] = "element", [HOLDING_CHAIN] = "chain",
    [HOLDING_STATIC] = "static", [HOLDING_ROOT] = "root",
};

static struct holder holder_of(const struct jfr_event *event, const struct recorded_run *run)
{
    const char *kind = name_of(jfr_field(event->fields, "kind"));
    enum holding holding = HOLDING_ROOT;
    while (holding != HOLDING_FIELD && !name_is(kind, holding_names[holding]))
        holding--;
    const char *name =
        holding == HOLDING_ROOT ? NULL : label_of_class(jfr_field(event->fields, "holder"), run);
    return (struct holder){name, holding, event_fraction(event->fields, "share")};
}

void holders_add(struct holders *holders, const struct jfr_event *event, const struct recorded_run *run)
{
    int64_t gc_id = event_amount(event->fields, "gcId"), step = event_amount(event->fields, "step");
    if (gc_id != holders->gc_id || event->start_ns != holders->time_ns) {
        holders->gc_id = gc_id;
        holders->time_ns = event->start_ns;
        holders->count = 0;
        holders->is_path_open = false;
    }
    const char *type = label_of_class(jfr_field(event->fields, "objectClass"), run);
    if (step == 1) {
        holders->is_path_open = holders->count < HOLDERS_MOST_PATHS;
        if (holders->is_path_open)
            holders->paths[holders->count++] = (struct holder_path){.type = type};
    }
    if (!holders->is_path_open)
        return;
    struct holder_path *path = &holders->paths[holders->count - 1];
    if (path->type != type || step != (int64_t)path->count + 1)
        return;
    struct holder holder = path->steps[path->count++] = holder_of(event, run);
    holders->is_path_open = path->count < HOLDERS_MOST_STEPS && holder.holding < HOLDING_STATIC;
}

const struct holder_path *holders_of(const struct holders *holders, const char *type)
{
    for (size_t index = 0; index < holders->count; index++)
        if (holders->paths[index].type == type)
            return &holders->paths[index];
    return NULL;
}

/* A class of the JDK says little by itself, so the steps up to the application's first one belong to it. */
static size_t steps_of_subject(const struct holder_path *path)
{
    for (size_t index = 0; !java_name_is_of_application(path->type) && index + 1 < path->count; index++)
        if (path->steps[index].holding < HOLDING_STATIC &&
            java_name_is_of_application(path->steps[index].name))
            return index + 1;
    return 0;
}

static const char *link_to(enum holding holding, bool is_first_holder)
{
    switch (holding) {
    case HOLDING_CHAIN:
        return is_first_holder ? ", held in a chain that starts at " : " in a chain that starts at ";
    case HOLDING_STATIC:
        return is_first_holder ? ", held in a static field of " : ", in a static field of ";
    case HOLDING_ROOT:
        return is_first_holder ? ", held by a thread's stack or native code"
                               : ", which a thread's stack or native code holds";
    default:
        return is_first_holder ? ", held by " : " in ";
    }
}

char *holder_path_words(const struct holder_path *path, void (*write_name)(FILE *out, const char *name))
{
    char *words = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&words, &length);
    if (!out)
        fail(STATUS_FAILED, "out of memory");
    write_name(out, path->type);
    size_t first_holder = steps_of_subject(path);
    for (size_t index = 0; index < path->count; index++) {
        fputs(link_to(path->steps[index].holding, index == first_holder), out);
        if (path->steps[index].name)
            write_name(out, path->steps[index].name);
    }
    if (fclose(out) != 0)
        fail(STATUS_FAILED, "out of memory");
    return words;
}

struct json_object *holder_path_json(const struct holder_path *path)
{
    struct json_object *json = json_new_object();
    json_set(json, "type", json_text(path->type));
    struct json_object *steps = json_set(json, "path", json_new_array());
    for (const struct holder *holder = path->steps; holder < path->steps + path->count; holder++) {
        struct json_object *step = json_append(steps, json_new_object());
        json_set(step, "holder", json_text(holder->name));
        json_set(step, "kind", json_text(holding_names[holder->holding]));
        json_set(step, "share", json_decimal(holder->share, SHARE_DECIMALS));
    }
    return json;
}
