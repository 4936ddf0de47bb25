/* Phases that each fill the heap with objects of one size. The next phase frees them, but for a scattered
 * few, which keep nearly every block in use for a size that nobody asks for any more. */
#include "account.h"
#include "harness.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_LIVE_MB = 300,
    /* Below the first, the heap is too small to start. The others keep every product from overflowing. */
    MIN_LIVE_MB = 4,
    MAX_LIVE_MB = 100 * 1000,
    MAX_HEAP_MULTIPLE = 100,
    /* Objects live and die in lists of this size, which every size below divides into whole groups. */
    BATCH_BYTES = 60 * 1024,
    /* One object of each group outlives its batch, for so many phases. That is a third of the live size. */
    GROUP_OBJECT_COUNT = 8,
    SURVIVAL_PHASE_COUNT = 4,
    /* For each object that is kept. So a quarter of the allocation outlives a nursery. */
    SHORT_LIVED_OBJECT_COUNT = 3,
    PHASE_COUNT = 12,
    /* The live size has stopped growing a phase before this one. */
    FIRST_STEADY_PHASE = SURVIVAL_PHASE_COUNT + 2,
    /* About every megabyte that is kept: seldom enough for reading the process's status to cost nothing. */
    BATCHES_PER_SAMPLE = 16,
};

/* With the header. None returns before its survivors have died. */
static const size_t phase_object_bytes[] = {48, 640, 96, 1280, 160, 384, 64, 960};

enum type {
    ITEM,
    RING,
    TYPE_COUNT,
};

/* The key is in the first word and in the last. */
struct item {
    struct header header;
    struct item *next;
    uint64_t words[];
};

struct ring {
    struct header header;
    uint64_t count;
    struct item *lists[];
};

static const struct layout layouts[TYPE_COUNT] = {
    [ITEM] = {"item", sizeof(struct item), offsetof(struct item, next), .pointer_count = 1},
    [RING] = {.name = "ring", .bytes = sizeof(struct ring), .elements_are_pointers = true},
};

/* Roots. Batch n lies at n modulo the count in each: first whole, and a phase later what survives of it. */
struct rings {
    struct ring *batches;
    struct ring *survivors;
};

struct samples {
    size_t peak_heap_bytes;
    double steady_heap_bytes; /* summed, as is the next */
    double steady_resident_bytes;
    size_t steady_count;
};

static size_t object_bytes(const struct rings *rings, uint64_t batch)
{
    size_t size_count = sizeof phase_object_bytes / sizeof phase_object_bytes[0];
    return phase_object_bytes[batch / rings->batches->count % size_count];
}

static size_t last_word(size_t size_bytes)
{
    return (size_bytes - sizeof(struct item)) / sizeof(uint64_t) - 1;
}

static uint64_t item_key(uint64_t batch, size_t index)
{
    return batch * BATCH_BYTES + index;
}

static size_t survivor_index(uint64_t batch, size_t group)
{
    return group * GROUP_OBJECT_COUNT + scramble(item_key(batch, group)) % GROUP_OBJECT_COUNT;
}

static struct item **list_of(struct ring *ring, uint64_t batch)
{
    return &ring->lists[batch % ring->count];
}

static void require_item(const struct item *item, uint64_t key, size_t size_bytes)
{
    if (!item || item->words[0] != key || item->words[last_word(size_bytes)] != key)
        harness_fail("a live object is damaged");
}

static void add_batch(struct mutator mutator, struct rings *rings, uint64_t batch)
{
    size_t size_bytes = object_bytes(rings, batch);
    struct item *list = NULL;
    struct frame frame;
    allocator_push(mutator, &frame, &list, 1);
    for (size_t index = BATCH_BYTES / size_bytes; index-- > 0;) {
        for (unsigned count = 0; count < SHORT_LIVED_OBJECT_COUNT; count++)
            escape(require_memory(allocator_allocate(mutator, ITEM, size_bytes)));
        struct item *item = require_memory(allocator_allocate(mutator, ITEM, size_bytes));
        item->next = list;
        item->words[0] = item->words[last_word(size_bytes)] = item_key(batch, index);
        list = item;
    }
    allocator_store(mutator, rings->batches, list_of(rings->batches, batch), list);
    allocator_pop(mutator, &frame);
}

/* Survivors are picked only now. On a list of their own from birth, a copying collector would sort them out.
 */
static void thin_batch(struct mutator mutator, struct rings *rings, uint64_t batch)
{
    size_t size_bytes = object_bytes(rings, batch);
    struct item *item = *list_of(rings->batches, batch);
    allocator_store(mutator, rings->batches, list_of(rings->batches, batch), NULL);
    void *holder = rings->survivors;
    struct item **slot = list_of(rings->survivors, batch);
    for (size_t index = 0; index < BATCH_BYTES / size_bytes; index++, item = item->next) {
        require_item(item, item_key(batch, index), size_bytes);
        if (index == survivor_index(batch, index / GROUP_OBJECT_COUNT)) {
            allocator_store(mutator, holder, slot, item);
            holder = item;
            slot = &item->next;
        }
    }
    allocator_store(mutator, holder, slot, NULL);
}

static void verify_survivors(const struct rings *rings, uint64_t batch)
{
    size_t size_bytes = object_bytes(rings, batch);
    const struct item *item = *list_of(rings->survivors, batch);
    for (size_t group = 0; group < BATCH_BYTES / size_bytes / GROUP_OBJECT_COUNT; group++, item = item->next)
        require_item(item, item_key(batch, survivor_index(batch, group)), size_bytes);
}

static void take_sample(struct samples *samples, bool is_steady)
{
    size_t heap_bytes = allocator_heap_bytes();
    if (heap_bytes > samples->peak_heap_bytes)
        samples->peak_heap_bytes = heap_bytes;
    if (is_steady) {
        samples->steady_heap_bytes += (double)heap_bytes;
        samples->steady_resident_bytes += (double)harness_status_bytes("VmRSS");
        samples->steady_count++;
    }
}

static struct ring *new_ring(struct mutator mutator, uint64_t count)
{
    size_t size_bytes = sizeof(struct ring) + count * sizeof(struct item *);
    struct ring *ring = require_memory(allocator_allocate(mutator, RING, size_bytes));
    ring->count = count;
    return ring;
}

static struct samples run_phases(struct mutator mutator, uint64_t phase_batches)
{
    struct rings rings = {NULL, NULL};
    struct frame frame;
    allocator_push(mutator, &frame, &rings, 2);
    rings.batches = new_ring(mutator, phase_batches);
    rings.survivors = new_ring(mutator, SURVIVAL_PHASE_COUNT * phase_batches);
    struct samples samples = {0};
    uint64_t lifetime = (1 + SURVIVAL_PHASE_COUNT) * phase_batches;
    for (uint64_t batch = 0; batch < PHASE_COUNT * phase_batches; batch++) {
        if (batch >= lifetime)
            verify_survivors(&rings, batch - lifetime);
        if (batch >= phase_batches)
            thin_batch(mutator, &rings, batch - phase_batches);
        add_batch(mutator, &rings, batch);
        if (batch % BATCHES_PER_SAMPLE == 0)
            take_sample(&samples, batch >= FIRST_STEADY_PHASE * phase_batches);
    }
    allocator_pop(mutator, &frame);
    return samples;
}

static void report(const struct samples *samples, double live_bytes)
{
    double steady_count = (double)samples->steady_count;
    printf("live_mb=%.0f global_cycles=%zu\n", live_bytes / 1e6, account_global_cycles());
    account_print();
    printf("peak_heap=%.2f peak_resident=%.2f steady_heap=%.2f steady_resident=%.2f\n",
           (double)samples->peak_heap_bytes / live_bytes, (double)harness_status_bytes("VmHWM") / live_bytes,
           samples->steady_heap_bytes / steady_count / live_bytes,
           samples->steady_resident_bytes / steady_count / live_bytes);
}

int main(int argument_count, char **arguments)
{
    double live_mb = DEFAULT_LIVE_MB;
    double heap_multiple = 0;
    if (argument_count > 3 ||
        (argument_count > 1 && !parse_number(arguments[1], MIN_LIVE_MB, MAX_LIVE_MB, &live_mb)) ||
        (argument_count > 2 && !parse_number(arguments[2], 1, MAX_HEAP_MULTIPLE, &heap_multiple))) {
        fprintf(stderr,
                "usage: %s [LIVE_MB [HEAP_MULTIPLE]]\n"
                "The live size is %d to %d MB, by default %d.\n"
                "A multiple, 1 to %d, fixes the heap. By default the collector sizes it.\n",
                program_invocation_short_name, MIN_LIVE_MB, MAX_LIVE_MB, DEFAULT_LIVE_MB, MAX_HEAP_MULTIPLE);
        return EXIT_USAGE;
    }
    size_t live_bytes_per_batch = BATCH_BYTES + SURVIVAL_PHASE_COUNT * BATCH_BYTES / GROUP_OBJECT_COUNT;
    uint64_t phase_batches = (uint64_t)(live_mb * 1e6) / live_bytes_per_batch;
    double live_bytes = (double)(phase_batches * live_bytes_per_batch);
    if (!allocator_start((size_t)(heap_multiple * live_bytes) / HEAP_STEP_BYTES * HEAP_STEP_BYTES))
        harness_fail("the collector cannot start; check its options, or try a smaller live size");

    struct mutator mutator = harness_attach();
    harness_define(mutator, layouts, TYPE_COUNT);
    account_start();
    struct samples samples = run_phases(mutator, phase_batches);
    allocator_detach(mutator);
    report(&samples, live_bytes);
    return EXIT_SUCCESS;
}
