/* The objects of a snapshot, one after the other. It works on copies, each of which is checked before it is
 * used. */
#pragma once

#include "jvm/hotspot/layout.h"
#include "jvm/walk/classes.h"

struct object {
    uintptr_t address;
    size_t bytes;
    struct walked_class *class;
};

/* A copy of [start, end). */
struct window {
    uintptr_t start, end;
    char *bytes;
};

struct reader {
    const struct snapshot *snapshot;
    struct classes *classes;
    const char *failure; /* NULL while all is well */
    bool is_misread;     /* the failure is not that objects have moved: the heap is not as we take it to be */

    const struct range **order, **next_range;
    const struct range *range;
    uintptr_t next, end;
    /* An object that starts before this has its head in the window, and the next one right behind it. */
    uintptr_t fast_end;
    struct window window, spare;
    size_t window_bytes;
    uint64_t *marks; /* of the range, if it has dead objects */
    bool uses_marks;
    size_t marked_bytes;
    /* From 21 on, a filler takes what a humongous object leaves of its one region. */
    size_t padded_regions, padding_bytes;
};

bool reader_open(struct reader *reader, struct classes *classes);
void reader_close(struct reader *reader);
void reader_rewind(struct reader *reader);

bool reader_next_slowly(struct reader *reader, struct object *object);

static inline const char *reader_copy_of(const struct reader *reader, uintptr_t address)
{
    return reader->window.bytes + (address - reader->window.start);
}

static inline bool reader_has_copy(const struct reader *reader, uintptr_t address, size_t bytes)
{
    return address >= reader->window.start && address + bytes <= reader->window.end;
}

static inline size_t reader_array_bytes(const struct walked_class *class, const char *head)
{
    return round_up(class->fixed_bytes +
                        ((size_t) * (const uint32_t *)(head + layout.array_length) << class->element_shift),
                    layout.alignment);
}

/* False at the end, and after a failure. */
static inline bool reader_next(struct reader *reader, struct object *object)
{
    if (UNLIKELY(reader->next >= reader->fast_end))
        return reader_next_slowly(reader, object);
    const char *head = reader_copy_of(reader, reader->next);
    struct walked_class *class =
        classes_slot(reader->classes, layout_klass_of(*(const uintptr_t *)(head + layout.klass_word)))->class;
    if (UNLIKELY(!class || class->shape > SHAPE_OBJECT_ARRAY))
        return reader_next_slowly(reader, object);
    *object = (struct object){
        reader->next, class->shape == SHAPE_INSTANCE ? class->fixed_bytes : reader_array_bytes(class, head),
        class};
    reader->next += object->bytes;
    return true;
}

/* The rest is for the object that was read last. What lies beyond the window is read as it is now, and not
 * checked, which does for references. Whatever cannot be read is zero. */

uint32_t reader_number_at(const struct reader *reader, uintptr_t address);
uintptr_t reader_word_at(const struct reader *reader, uintptr_t address);
uintptr_t reader_referent_at(const struct reader *reader, uintptr_t address);

/* References side by side. */
struct slots {
    uintptr_t start;
    size_t count;
};

/* An array's elements, or the static fields behind a mirror. */
struct slots reader_trailing_slots(const struct reader *reader, const struct object *object);
/* The class whose static fields those are, or NULL. */
struct walked_class *reader_mirrored_class(struct reader *reader, const struct object *mirror);

/* Takes some from the front of `slots`, and returns their copy. NULL at the end. */
const char *reader_take_slots(struct reader *reader, struct slots *slots, size_t *count);

/* Of any object, as it is now. NULL if its class has not been met, or it has just moved. */
struct walked_class *reader_class_at(const struct reader *reader, uintptr_t address);
