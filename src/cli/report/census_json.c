#include "cli/report/census_json.h"

#include "cli/command.h"

#include <stdlib.h>

enum {
    /* As many colours as can be told apart. */
    MOST_LAYERS = 8,
    /* These keep the page within a few megabytes. */
    MOST_REFERENCES = 5000,
    MOST_SITES_BY_EACH_MEASURE = 2000,
};

struct peak {
    const struct type *type;
    int64_t bytes;
};

static int by_peak(const void *left, const void *right)
{
    const struct peak *first = left, *second = right;
    return (first->bytes < second->bytes) - (first->bytes > second->bytes);
}

/* By their highest size, so that a type which the program dropped before it ended still has a layer. */
static struct peak *ranked_by_peak(const struct types *types)
{
    struct peak *peaks = allocated(types->count + 1, sizeof *peaks);
    for (size_t index = 0; index < types->count; index++) {
        peaks[index].type = &types->all[index];
        for (size_t census = 0; census < types->history.count; census++) {
            int64_t bytes = census_amount(&types->history.censuses[census], index).bytes;
            peaks[index].bytes = bytes > peaks[index].bytes ? bytes : peaks[index].bytes;
        }
    }
    qsort(peaks, types->count, sizeof *peaks, by_peak);
    return peaks;
}

static void add_layers(struct json_object *json, const struct types *types)
{
    const struct history *history = &types->history;
    struct json_object *times = json_set(json, "times_ns", json_new_array());
    int64_t rest_bytes[HISTORY_MOST_CENSUSES] = {0};
    for (size_t census = 0; census < history->count; census++) {
        json_append(times, json_integer(history->censuses[census].time_ns));
        rest_bytes[census] = history->censuses[census].total.bytes;
    }
    struct peak *peaks = ranked_by_peak(types);
    struct json_object *layers = json_set(json, "layers", json_new_array());
    for (size_t rank = 0; rank < types->count && rank <= MOST_LAYERS; rank++) {
        const struct type *type = rank < MOST_LAYERS ? peaks[rank].type : NULL;
        struct json_object *layer = json_append(layers, json_new_object());
        json_set(layer, "name", type ? json_text(type->name) : NULL);
        struct json_object *sizes = json_set(layer, "bytes", json_new_array());
        for (size_t census = 0; census < history->count; census++) {
            int64_t bytes =
                type ? census_amount(&history->censuses[census], type->index).bytes : rest_bytes[census];
            rest_bytes[census] -= bytes < rest_bytes[census] ? bytes : rest_bytes[census];
            json_append(sizes, json_integer(bytes));
        }
    }
    free(peaks);
}

static void add_sentence(void *list, const char *sentence)
{
    json_append(list, json_text(sentence));
}

struct json_object *census_types_json(const struct types *types)
{
    struct json_object *json = json_new_object();
    json_set(json, "censuses", json_unsigned(types->census_count));
    json_set(json, "growth_explanation", json_text(TREND_EXPLANATION));
    json_set(json, "are_references_estimated", json_boolean(types->references.last.is_estimate));
    struct json_object *circumstances = json_set(json, "circumstances", json_new_array());
    if (types->census_count)
        circumstances_tell(&types_last(types)->circumstances, add_sentence, circumstances);
    struct json_object *rows = json_set(json, "rows", json_new_array());
    for (const struct type *type = types->all; type < types->all + types->count; type++) {
        if (!type->last.objects && !type->growth.bytes)
            continue;
        struct json_object *row = json_append(rows, json_new_object());
        json_set(row, "name", json_text(type->name));
        json_set(row, "objects", json_integer(type->last.objects));
        json_set(row, "bytes", json_integer(type->last.bytes));
        json_set(row, "growth_bytes", json_integer(type->growth.bytes));
        if (types->last_definitions.count)
            json_set(row, "loaders",
                     json_unsigned(definitions_named(&types->last_definitions, type->name).count));
    }
    add_layers(json, types);
    return json;
}

struct json_object *census_holders_json(const struct types *types)
{
    struct json_object *list = json_new_array();
    for (size_t index = 0; index < types->holders.count; index++)
        json_append(list, holder_path_json(&types->holders.paths[index]));
    return list;
}

struct json_object *census_references_json(const struct types *types)
{
    const struct reference_batch *batch = &types->references.last;
    struct json_object *list = json_new_array();
    for (size_t index = 0; index < batch->count && index < MOST_REFERENCES; index++) {
        json_append(list, reference_json(&batch->all[index]));
    }
    return list;
}

/* The frames that the page has, and the index of each by its name and place. */
struct frame_list {
    struct json_object *frames, *indexes;
};

static int64_t index_of_frame(struct frame_list list, const struct stack *stack, size_t depth)
{
    const struct frame *frame = &stack->frames[depth];
    char *name = stack_function_name(stack, depth);
    const char *place = frame->file ?: stack->is_java ? NULL : frame->module;
    char *key = formatted("%s\n%s", name, place ?: "");
    struct json_object *index = json_object_object_get(list.indexes, key);
    if (!index) {
        index = json_set(list.indexes, key, json_unsigned(json_object_array_length(list.frames)));
        struct json_object *entry = json_append(list.frames, json_new_object());
        json_set(entry, "name", json_text(name));
        json_set(entry, "place", json_text(place));
    }
    free(key);
    free(name);
    return json_object_get_int64(index);
}

/* Returns the array for its frames. */
static struct json_object *add_site(struct json_object *rows, const char *type, int64_t live_bytes,
                                    int64_t allocated_bytes)
{
    struct json_object *row = json_append(rows, json_new_object());
    json_set(row, "type", json_text(type));
    json_set(row, "live_bytes", json_integer(live_bytes));
    json_set(row, "allocated_bytes", json_integer(allocated_bytes));
    return json_set(row, "frames", json_new_array());
}

struct json_object *census_sites_json(const struct sites *sites)
{
    struct json_object *json = json_new_object();
    json_set(json, "is_live_scaled", json_boolean(sites->source == LIVE_SOURCE_ESTIMATES));
    struct frame_list list = {json_set(json, "frames", json_new_array()), json_new_object()};
    struct json_object *rows = json_set(json, "rows", json_new_array());
    int64_t rest_live_bytes = 0, rest_allocated_bytes = 0;
    for (size_t rank = 0; rank < sites->count; rank++) {
        const struct allocation_site *site = &sites->all[rank];
        if (rank >= MOST_SITES_BY_EACH_MEASURE &&
            site->allocated_bytes <= sites->allocated_bytes / MOST_SITES_BY_EACH_MEASURE) {
            rest_live_bytes = bounded_sum(rest_live_bytes, site->live.bytes);
            rest_allocated_bytes = bounded_sum(rest_allocated_bytes, site->allocated_bytes);
            continue;
        }
        struct json_object *frames = add_site(rows, site->type, site->live.bytes, site->allocated_bytes);
        for (size_t depth = 0; depth < site->stack->count; depth++)
            json_append(frames, json_integer(index_of_frame(list, site->stack, depth)));
    }
    if (rest_live_bytes || rest_allocated_bytes)
        add_site(rows, "(smaller sites)", rest_live_bytes, rest_allocated_bytes);
    json_object_put(list.indexes);
    return json;
}
