#include "heap/precise/lazy_sweep.h"

enum {
    /* Some tens of microseconds. */
    STEP_SPANS = 32
};

bool lazy_sweep_is_open;

/* Guarded by the heap lock. */
static struct {
    size_t next_block; /* 0 once the last span has been begun */
    unsigned steps;    /* that are under way */
    struct survivors survivors;
} lazy;

void lazy_sweep_begin(bool thorough)
{
    heap_lock();
    space.epoch++;
    lazy.survivors = sweep_begin(thorough);
    lazy.next_block = 1;
    lazy_sweep_is_open = true;
    heap_unlock();
}

/* Large objects take no time, and are done at once. Returns the size of all that it has passed. */
static size_t take_spans(struct span **spans, size_t *count)
{
    size_t blocks = 0;
    for (size_t seen = 0; seen < STEP_SPANS && lazy.next_block; seen++) {
        struct span *span = span_from(lazy.next_block);
        blocks += span ? span_blocks(span) : 1;
        __atomic_store_n(&lazy.next_block, span ? span_block(span) + span_blocks(span) : 0, __ATOMIC_RELAXED);
        if (!span || !span_awaits_sweep(span))
            continue;
        if (span->size_class == SIZE_CLASS_MIXED)
            spans[(*count)++] = span;
        else
            sweep_large(span, &lazy.survivors);
    }
    return blocks * BLOCK_BYTES;
}

size_t lazy_sweep_step(void)
{
    struct span *spans[STEP_SPANS];
    size_t objects[STEP_SPANS];
    size_t count = 0;
    heap_lock();
    __atomic_store_n(&lazy.steps, lazy.steps + 1, __ATOMIC_RELAXED);
    size_t bytes = take_spans(spans, &count);
    heap_unlock();
    for (size_t i = 0; i < count; i++)
        objects[i] = mixed_sweep_span(spans[i]);
    heap_lock();
    for (size_t i = 0; i < count; i++)
        sweep_settle_mixed(spans[i], objects[i], &lazy.survivors);
    __atomic_store_n(&lazy.steps, lazy.steps - 1, __ATOMIC_RELAXED);
    heap_unlock();
    return bytes;
}

bool lazy_sweep_is_done(void)
{
    return !__atomic_load_n(&lazy.next_block, __ATOMIC_RELAXED) &&
           !__atomic_load_n(&lazy.steps, __ATOMIC_RELAXED);
}

struct survivors lazy_sweep_end(void)
{
    while (lazy_sweep_step())
        continue;
    lazy_sweep_is_open = false;
    return lazy.survivors;
}
