/* An estimate of the references between classes. Finding a referent's class is a read at a random address, so
 * only the first objects of each class are all looked at, and then ever fewer. Static fields are all looked
 * at. */
#pragma once

#include "jvm/walk/reader.h"
#include "os/agent/peek.h"

/* Zero but for the first two is empty. */
struct references {
    struct reader *reader;
    bool is_routine;
    uint64_t chance;
    uint64_t reads, total_weight; /* so far */
    /* Referents whose classes are yet to be read, all in one system call. */
    size_t count;
    uintptr_t places[OS_MOST_PEEKS];
    struct {
        class_id from;
        uint64_t weight;
    } pending[OS_MOST_PEEKS];
};

/* For a routine census. */
bool references_are_affordable(void);

void references_sample_slowly(struct references *references, const struct object *object);

/* For each object of the walk. */
static inline void references_sample(struct references *references, const struct object *object)
{
    struct walked_class *class = object->class;
    if (class->shape == SHAPE_OBJECT_ARRAY || class->shape == SHAPE_MIRROR ||
        UNLIKELY(class->units++ >= class->next_sample))
        references_sample_slowly(references, object);
}

void references_finish(struct references *references);
