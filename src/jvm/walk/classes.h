/* The classes that one walk has met. Nothing is kept for the next, by when an address may be another class's.
 */
#pragma once

#include "jvm/walk/snapshot.h"

enum class_shape {
    SHAPE_INSTANCE,
    SHAPE_PRIMITIVE_ARRAY,
    SHAPE_OBJECT_ARRAY,
    SHAPE_MIRROR, /* followed by the static fields of its class */
    SHAPE_CHUNK,  /* followed by frames of a virtual thread */
};

/* Neighbouring reference fields, as in the JVM's own maps. */
struct field_run {
    uint32_t offset;
    uint32_t count;
};

struct walked_class {
    uintptr_t klass;
    enum class_shape shape;
    uint32_t fixed_bytes;
    uint32_t element_shift;
    class_id name;
    bool is_thread;
    uint64_t objects;
    uint64_t bytes;
    /* For the sampling of references, in objects or in elements. */
    uint64_t units, next_sample, sample_weight;
    size_t run_count;
    struct field_run runs[];
};

struct class_slot {
    uintptr_t klass;
    struct walked_class *class;
};

/* Zero but for the first two is empty. */
struct classes {
    const struct snapshot *snapshot;
    struct tally *tally;
    struct class_slot *slots;
    size_t slot_count; /* a power of two */
    size_t count;
    struct intern_table loaders; /* from a ClassLoaderData to where its name is in `loader_names` */
    struct bytes loader_names, name;
};

bool classes_open(struct classes *classes);
void classes_close(struct classes *classes);

/* Reads it from the JVM. NULL if the address is no class's, or memory has run out. */
struct walked_class *classes_add(struct classes *classes, uintptr_t klass);

static inline struct class_slot *classes_slot(const struct classes *classes, uintptr_t klass)
{
    for (size_t index = klass * UINT64_C(0x9E3779B97F4A7C15) >> 40;; index++) {
        struct class_slot *slot = &classes->slots[index & (classes->slot_count - 1)];
        if (LIKELY(slot->klass == klass) || !slot->class)
            return slot;
    }
}

static inline struct walked_class *classes_find(struct classes *classes, uintptr_t klass)
{
    struct walked_class *class = classes_slot(classes, klass)->class;
    return LIKELY(class) ? class : classes_add(classes, klass);
}
