#include "jvm/walk/classes.h"

#include "jvm/hotspot/layout.h"
#include "jvm/hotspot/tables.h"
#include "jvm/names.h"
#include "jvm/walk/loaders.h"
#include "os/agent/peek.h"

#include <stdlib.h>

enum {
    FEWEST_SLOTS = 2048,
    /* Twice what an InstanceKlass takes. */
    KLASS_ROOM_BYTES = 1024,
    /* Nearly every name comes with the first read. */
    SYMBOL_ROOM_BYTES = 256,
    /* A class file has fewer fields than this, but a class inherits too. */
    MOST_RUNS = 1 << 16,
};

static bool resize(struct classes *classes, size_t slot_count)
{
    struct classes larger = {.slots = calloc(slot_count, sizeof *larger.slots), .slot_count = slot_count};
    if (!larger.slots)
        return false;
    for (size_t index = 0; index < classes->slot_count; index++)
        if (classes->slots[index].class)
            *classes_slot(&larger, classes->slots[index].klass) = classes->slots[index];
    free(classes->slots);
    classes->slots = larger.slots;
    classes->slot_count = slot_count;
    return true;
}

bool classes_open(struct classes *classes)
{
    classes->loaders.value_bytes = sizeof(size_t);
    return resize(classes, FEWEST_SLOTS);
}

void classes_close(struct classes *classes)
{
    for (size_t index = 0; index < classes->slot_count; index++)
        free(classes->slots[index].class);
    free(classes->slots);
    intern_clear(&classes->loaders);
    bytes_free(&classes->loader_names);
    bytes_free(&classes->name);
}

static bool add_symbol(struct bytes *name, uintptr_t symbol)
{
    _Alignas(uintptr_t) char head[SYMBOL_ROOM_BYTES];
    size_t read_bytes = os_peek_some(symbol, head, sizeof head);
    size_t length = read_bytes > layout.symbol_body ? FIELD_AT(uint16_t, head, layout.symbol_length) : 0;
    if (layout.symbol_body + length <= read_bytes) {
        names_add_class(name, head + layout.symbol_body, length);
        return length > 0;
    }
    char *text = length ? malloc(length) : NULL;
    bool is_read = text && os_peek(symbol + layout.symbol_body, text, length);
    if (is_read)
        names_add_class(name, text, length);
    free(text);
    return is_read;
}

static bool add_loader(struct classes *classes, uintptr_t loader_data)
{
    uint32_t id = intern_find(&classes->loaders, &loader_data, sizeof loader_data, true);
    if (!id)
        return false;
    size_t *end = intern_value(&classes->loaders, id);
    struct bytes *names = &classes->loader_names;
    if (!*end) {
        size_t start = names->count;
        if (!loaders_add_name(classes->snapshot, loader_data, names))
            return false;
        bytes_add_zeros(names, 1);
        *end = start + 1;
    }
    if (!names->has_failed)
        bytes_print(&classes->name, "%s", bytes_at(names, *end - 1));
    return !names->has_failed;
}

static class_id read_name(struct classes *classes, const char *copy)
{
    struct bytes *name = &classes->name;
    bytes_clear(name);
    if (!add_symbol(name, FIELD_AT(uintptr_t, copy, layout.klass.name)) ||
        !add_loader(classes, FIELD_AT(uintptr_t, copy, layout.klass.loader_data)))
        return 0;
    bytes_add_zeros(name, 1);
    classes->tally->lacks_memory |= name->has_failed;
    return name->has_failed ? 0 : tally_class(classes->tally, bytes_at(name, 0));
}

static struct walked_class *make_array(int32_t helper)
{
    struct walked_class *class = calloc(1, sizeof *class);
    if (!class)
        return NULL;
    class->shape = helper >> layout.helper.tag_shift == layout.helper.object_array_tag
                       ? SHAPE_OBJECT_ARRAY
                       : SHAPE_PRIMITIVE_ARRAY;
    class->fixed_bytes = (uint32_t)(helper >> layout.helper.header_shift & layout.helper.header_mask);
    class->element_shift = (uint32_t)(helper >> layout.helper.element_shift & layout.helper.element_mask);
    return class;
}

static bool runs_fit(const struct walked_class *class)
{
    for (size_t index = 0; index < class->run_count; index++)
        if (class->runs[index].offset + class->runs[index].count * layout.reference_bytes >
                class->fixed_bytes ||
            class->runs[index].offset < layout.klass_word + sizeof(uint32_t) ||
            class->runs[index].offset % layout.reference_bytes)
            return false;
    return true;
}

/* The map of references follows the Klass and its two tables of methods. Its entries' layout is not exported,
 * so one that does not fit the object is left out: that costs references, and no count. */
static struct walked_class *make_instance(uintptr_t klass, const char *copy, int32_t helper)
{
    size_t run_count = min_size(FIELD_AT(uint32_t, copy, layout.klass.map_words) * sizeof(uintptr_t) /
                                    sizeof(struct field_run),
                                MOST_RUNS);
    size_t table_words = (size_t)FIELD_AT(uint32_t, copy, layout.klass.vtable_words) +
                         FIELD_AT(uint32_t, copy, layout.klass.itable_words);
    struct walked_class *class = calloc(1, sizeof *class + run_count * sizeof *class->runs);
    if (!class)
        return NULL;
    class->fixed_bytes = (uint32_t)(helper & ~layout.helper.slow_path_bit);
    class->run_count = run_count;
    if (run_count && (!os_peek(klass + layout.klass.instance_bytes + table_words * sizeof(uintptr_t),
                               class->runs, run_count * sizeof *class->runs) ||
                      !runs_fit(class)))
        class->run_count = 0;
    return class;
}

static struct walked_class *read_class(struct classes *classes, uintptr_t klass)
{
    _Alignas(uintptr_t) char copy[KLASS_ROOM_BYTES];
    size_t bytes = klass % sizeof(uintptr_t)
                       ? 0
                       : os_peek_some(klass, copy, min_size(layout.klass.instance_bytes, sizeof copy));
    if (bytes < layout.klass.bytes ||
        FIELD_AT(uintptr_t, copy, layout.klass.first_super) != layout.object_klass)
        return NULL;
    int32_t helper = FIELD_AT(int32_t, copy, layout.klass.helper);
    bool is_instance = helper > layout.helper.slow_path_bit && bytes == layout.klass.instance_bytes;
    class_id name = is_instance || helper < 0 ? read_name(classes, copy) : 0;
    if (!name)
        return NULL;
    struct walked_class *class = is_instance ? make_instance(klass, copy, helper) : make_array(helper);
    classes->tally->lacks_memory |= !class;
    if (!class)
        return NULL;
    class->klass = klass;
    class->name = name;
    class->is_thread =
        FIELD_AT(uintptr_t, copy, layout.klass.first_super + sizeof(uintptr_t)) == layout.thread_klass;
    if (klass == layout.mirror_class_klass)
        class->shape = SHAPE_MIRROR;
    else if (layout.chunk_stack_words &&
             strcmp(tally_name(classes->tally, name), "jdk/internal/vm/StackChunk") == 0)
        class->shape = SHAPE_CHUNK;
    return class;
}

struct walked_class *classes_add(struct classes *classes, uintptr_t klass)
{
    if (4 * classes->count >= classes->slot_count && !resize(classes, 2 * classes->slot_count)) {
        classes->tally->lacks_memory = true;
        return NULL;
    }
    struct walked_class *class = read_class(classes, klass);
    /* Only a major collection unloads classes. */
    if (class && snapshot_check(classes->snapshot, NULL)) {
        free(class);
        return NULL;
    }
    if (class) {
        *classes_slot(classes, klass) = (struct class_slot){klass, class};
        classes->count++;
    }
    return class;
}
