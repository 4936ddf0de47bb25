#include "jvm/walk/holders.h"

#include "jvm/walk/climb.h"
#include "os/clock.h"

#include <stdlib.h>

/* No pass begins later, so a huge heap gets the lower part of its paths. */
#define PATIENCE_NS (10 * NS_PER_S)

enum {
    /* The head of a linked structure is looked for among the classes with at most so many objects. */
    MOST_HEADS = 10000,
    /* A structure counts as the long one if so many of its links can be reached, or a quarter of all. */
    LONG_CHAIN = 16384,
    SEEN_SLOTS = 2 * LONG_CHAIN,
};

struct search {
    struct reader *reader;
    size_t count;
    struct climb climbs[MOST_SUSPECTS];
    bool is_climbing[MOST_SUSPECTS];
    uintptr_t seen[SEEN_SLOTS], queue[LONG_CHAIN];
};

/* Each stands for an equal share of the class's bytes. */
static void choose_samples(struct search *search)
{
    const struct tally *tally = search->reader->classes->tally;
    uint64_t bytes[MOST_SUSPECTS] = {0};
    unsigned counts[MOST_SUSPECTS] = {0};
    reader_rewind(search->reader);
    for (struct object object; reader_next(search->reader, &object);)
        for (size_t index = 0; index < search->count; index++) {
            if (object.class->name != tally->paths[index].held)
                continue;
            bytes[index] += object.bytes;
            uint64_t total_bytes = tally_count(tally, object.class->name)->bytes;
            while (counts[index] < HOLDER_SAMPLES &&
                   bytes[index] * 2 * HOLDER_SAMPLES > total_bytes * (2 * counts[index] + 1))
                climb_add_sample(&search->climbs[index], object.address, object.class, counts[index]++);
        }
}

static bool is_first_visit(struct search *search, uintptr_t address)
{
    size_t index = address * UINT64_C(0x9E3779B97F4A7C15) >> 40;
    while (search->seen[index % SEEN_SLOTS] && search->seen[index % SEEN_SLOTS] != address)
        index++;
    bool is_first = !search->seen[index % SEEN_SLOTS];
    search->seen[index % SEEN_SLOTS] = address;
    return is_first;
}

static bool starts_long_chain(struct search *search, uintptr_t start, const struct walked_class *class)
{
    const struct reader *reader = search->reader;
    if (reader_class_at(reader, start) != class)
        return false;
    size_t enough = min_size(class->objects / 4 + 1, LONG_CHAIN), count = 0;
    memset(search->seen, 0, sizeof search->seen);
    is_first_visit(search, search->queue[count++] = start);
    for (size_t done = 0; done < count && count < enough; done++)
        for (const struct field_run *run = class->runs; run < class->runs + class->run_count; run++)
            for (size_t index = 0; index < run->count && count < enough; index++) {
                uintptr_t link = reader_referent_at(reader, search->queue[done] + run->offset +
                                                                index * layout.reference_bytes);
                if (link && reader_class_at(reader, link) == class && is_first_visit(search, link))
                    search->queue[count++] = link;
            }
    return count >= enough;
}

static void add_referrer(struct search *search, struct climb *climb, const struct object *object,
                         enum holder_kind kind, struct climb_node *held)
{
    struct climb_node holder = {.address = object->address, .class = object->class, .kind = kind};
    if (kind == HOLDER_STATIC)
        holder.class = reader_mirrored_class(search->reader, object);
    holder.is_end = kind == HOLDER_STATIC || object->class->is_thread;
    /* Nothing refers to such an address. */
    holder.address |= holder.is_end ? 2 : 0;
    if (holder.class)
        climb_add_referrer(climb, holder, held);
}

static bool may_head_chain(const struct climb *climb, const struct object *object, enum holder_kind kind)
{
    return climb->chain &&
           (kind == HOLDER_STATIC || (kind == HOLDER_FIELD && object->class != climb->chain->class &&
                                      object->class->objects <= MOST_HEADS));
}

static void examine(struct search *search, const struct object *object, enum holder_kind kind,
                    uintptr_t referent)
{
    for (size_t index = 0; index < search->count; index++) {
        struct climb *climb = &search->climbs[index];
        if (!search->is_climbing[index])
            continue;
        struct climb_node *held = climb_wanted(climb, referent);
        if (held)
            add_referrer(search, climb, object, kind, held);
        if (may_head_chain(climb, object, kind) && starts_long_chain(search, referent, climb->chain->class))
            add_referrer(search, climb, object, kind == HOLDER_STATIC ? kind : HOLDER_CHAIN, climb->chain);
    }
}

static void examine_slots(struct search *search, const struct object *object, enum holder_kind kind,
                          struct slots slots)
{
    size_t count = 0;
    for (const char *copy; (copy = reader_take_slots(search->reader, &slots, &count));)
        for (; count; count--, copy += layout.reference_bytes) {
            uintptr_t referent = layout_referent(copy);
            if (referent)
                examine(search, object, kind, referent);
        }
}

static void make_pass(struct search *search)
{
    struct reader *reader = search->reader;
    reader_rewind(reader);
    for (struct object object; reader_next(reader, &object);) {
        const struct walked_class *class = object.class;
        for (const struct field_run *run = class->runs; run < class->runs + class->run_count; run++)
            examine_slots(search, &object, HOLDER_FIELD,
                          (struct slots){object.address + run->offset, run->count});
        if (class->shape == SHAPE_OBJECT_ARRAY || class->shape == SHAPE_MIRROR)
            examine_slots(search, &object, class->shape == SHAPE_MIRROR ? HOLDER_STATIC : HOLDER_ELEMENT,
                          reader_trailing_slots(reader, &object));
    }
}

static bool goes_on(struct search *search)
{
    bool is_any_climbing = false;
    for (size_t index = 0; index < search->count; index++) {
        search->is_climbing[index] = search->is_climbing[index] && climb_goes_on(&search->climbs[index]);
        is_any_climbing |= search->is_climbing[index];
    }
    return is_any_climbing && !search->reader->failure;
}

void holders_find(struct reader *reader)
{
    struct tally *tally = reader->classes->tally;
    struct search *search = calloc(1, sizeof *search);
    if (!search)
        return;
    search->reader = reader;
    search->count = tally->path_count;
    memset(search->is_climbing, true, sizeof search->is_climbing);
    uint64_t end_ns = os_now_ns() + PATIENCE_NS;
    for (choose_samples(search); goes_on(search) && os_now_ns() < end_ns;)
        make_pass(search);
    for (size_t index = 0; index < search->count && !reader->failure; index++)
        climb_write_path(&search->climbs[index], &tally->paths[index]);
    free(search);
}
