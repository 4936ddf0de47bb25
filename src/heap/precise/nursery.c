#include "heap/precise/nursery.h"

#include "heap/pools.h"
#include "heap/precise/cards.h"

/* Spans in order, linked through their second block's entry, since a source uses the first's. */
struct owned_spans {
    uint32_t first_block;
    uint32_t last_block;
    size_t count;
};

static struct {
    struct owned_spans eden;
    struct owned_spans survivor;
    /* Between reclaiming and filling. */
    struct owned_spans empty;
    struct owned_spans occupied;
    struct nursery_size size;
} nursery;

static void append(struct owned_spans *list, struct span *span)
{
    uint32_t block = (uint32_t)span_block(span);
    span[1].next_block = 0;
    *(list->count++ ? &space.spans[list->last_block + 1].next_block : &list->first_block) = block;
    list->last_block = block;
}

/* The list is not empty. */
static struct span *take_first(struct owned_spans *list)
{
    struct span *span = &space.spans[list->first_block];
    list->first_block = span[1].next_block;
    list->count--;
    return span;
}

static void add_to_eden(struct span *span)
{
    append(&nursery.eden, span);
    heap.eden.total_bytes += MIXED_SPAN_BYTES;
    source_offer(&eden_source, span, false);
}

static void add_to_survivors(struct span *span)
{
    append(&nursery.survivor, span);
    heap.survivor.total_bytes += MIXED_SPAN_BYTES;
    if (span->frontier)
        heap.survivor.free_bytes += mixed_free_bytes(span);
    else
        source_offer(&survivor_source, span, true);
}

static bool extend_survivors(void)
{
    bool may_grow = heap.survivor.total_bytes < nursery.size.most_survivor_bytes &&
                    heap_nursery_bytes() + MIXED_SPAN_BYTES <= nursery.size.most_total_bytes;
    struct span *span = may_grow ? mixed_take_span(BLOCK_YOUNG) : NULL;
    if (span)
        add_to_survivors(span);
    return span != NULL;
}

struct source eden_source = {.free_bytes = &heap.eden.free_bytes};
struct source survivor_source = {.free_bytes = &heap.survivor.free_bytes, .extend = extend_survivors};

void nursery_condemn(void)
{
    struct owned_spans eden = nursery.eden;
    struct owned_spans survivor = nursery.survivor;
    while (eden.count)
        mixed_set_generation(take_first(&eden), BLOCK_CONDEMNED);
    while (survivor.count) {
        const struct span *span = take_first(&survivor);
        if (span->frontier)
            mixed_set_generation(span, BLOCK_CONDEMNED);
    }
}

static void forget_sizes(void)
{
    source_clear(&eden_source);
    source_clear(&survivor_source);
    heap.eden.total_bytes = heap.survivor.total_bytes = 0;
}

void nursery_dissolve(void)
{
    heap_lock();
    forget_sizes();
    nursery.eden.count = nursery.survivor.count = 0;
    heap_unlock();
}

/* False if any of them is too old to get older. */
static bool age_kept_objects(const struct span *span)
{
    bool all_young = true;
    FOR_EACH_MARKED_OBJECT (object, span) {
        uint64_t header = *header_of(object) & ~(uint64_t)(HEADER_KEPT | HEADER_STAYS);
        bool can_age = header_age(header) < OLDEST_AGE;
        *header_of(object) = header + (can_age ? 1 << AGE_SHIFT : 0);
        all_young &= can_age;
    }
    return all_young;
}

void span_tenure_in_place(struct span *span)
{
    /* Any of them may refer to young objects. */
    FOR_EACH_MARKED_OBJECT (object, span) {
        mixed_make_old(object);
        cards_dirty(object, header_footprint(*header_of(object)));
    }
    mixed_set_generation(span, BLOCK_TENURED);
    source_offer(&tenured_source, span, false);
}

static void reclaim_span(struct span *span, enum tenuring tenuring, struct kept_objects *kept)
{
    if (mixed_generation(span) == BLOCK_YOUNG) {
        append(span->frontier ? &nursery.survivor : &nursery.empty, span);
        return;
    }
    mixed_set_generation(span, BLOCK_YOUNG);
    if (!mixed_sweep_span(span)) {
        append(&nursery.empty, span);
        return;
    }
    size_t bytes = MIXED_SPAN_BYTES - mixed_free_bytes(span);
    bool is_old = !age_kept_objects(span);
    if (bytes > MIXED_SPAN_BYTES / 2 || tenuring == TENURE_ALL ||
        (is_old && tenuring == TENURE_FULL_OR_OLD)) {
        span_tenure_in_place(span);
        /* The gaps too, since there may be no promotion to fill them. */
        heap.taken_bytes += MIXED_SPAN_BYTES;
        kept->tenured_bytes += bytes;
    } else {
        append(&nursery.occupied, span);
        kept->young_bytes += bytes;
    }
}

struct kept_objects nursery_reclaim(enum tenuring tenuring)
{
    /* Eden's come first, so that it gets the same ones again, which may still be in the cache. */
    struct owned_spans lists[] = {nursery.eden, nursery.survivor};
    struct kept_objects kept = {0};
    heap_lock();
    nursery.eden.count = nursery.survivor.count = 0;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        while (lists[i].count)
            reclaim_span(take_first(&lists[i]), tenuring, &kept);
    forget_sizes();
    /* Until they are shared out again. */
    heap.eden.total_bytes =
        (nursery.survivor.count + nursery.empty.count + nursery.occupied.count) * MIXED_SPAN_BYTES;
    heap_unlock();
    return kept;
}

/* With poison, new spans come first, so that a stale reference finds the poison and not a newer object. */
static bool take_empty_span(struct span **span)
{
    if ((heap_settings.poison || !nursery.empty.count) && (*span = mixed_take_span(BLOCK_YOUNG)))
        return true;
    if (!nursery.empty.count)
        return false;
    *span = take_first(&nursery.empty);
    return true;
}

void nursery_fill(struct nursery_size size)
{
    struct owned_spans survivors = nursery.survivor;
    struct span *span;
    heap_lock();
    forget_sizes();
    nursery.size = size;
    nursery.survivor.count = 0;
    while (survivors.count)
        add_to_survivors(take_first(&survivors));
    size_t occupied_bytes = nursery.occupied.count * MIXED_SPAN_BYTES;
    size_t eden_bytes =
        excess(size.total_bytes, heap.survivor.total_bytes + size.reserve_bytes + occupied_bytes);
    /* A nursery that has been cut back may be all survivors. */
    if (!eden_bytes && size.total_bytes &&
        heap.survivor.total_bytes + occupied_bytes < pools.most_nursery_bytes)
        eden_bytes = MIXED_SPAN_BYTES;
    while (heap.eden.total_bytes < eden_bytes && take_empty_span(&span))
        add_to_eden(span);
    while (nursery.occupied.count)
        add_to_eden(take_first(&nursery.occupied));
    while (heap_nursery_bytes() < size.total_bytes && take_empty_span(&span))
        add_to_survivors(span);
    while (nursery.empty.count)
        mixed_give_span(take_first(&nursery.empty));
    mixed_hold_back_room();
    heap_unlock();
}

void nursery_visit_survivors(void (*visit)(char *object, void *context), void *context)
{
    for (struct owned_spans left = nursery.survivor; left.count;) {
        const struct span *span = take_first(&left);
        char *end = span_start(span) + span->frontier;
        for (char *object = span_start(span); object < end; object += header_footprint(*header_of(object)))
            if (header_type(*header_of(object)))
                visit(object, context);
    }
}
