/* Threads allocate mixed sizes, hand them to each other and free some explicitly.
 *
 * Objects travel in lists, called parcels. A thread swaps each new parcel for the one in a shared mailbox,
 * so it never waits. It retires what it receives, or now and then an older parcel from its own shelf.
 * Every object is retired exactly once and the checksum is a sum, so scheduling cannot change it. */
#include "harness.h"

#include <stdatomic.h>

enum {
    /* Long enough that the one atomic exchange is a small part of a parcel's cost. */
    PARCEL_OBJECT_COUNT = 32,
    PARCELS_PER_THREAD = 150000,
    /* Few enough that parcels in transit die young, and enough that threads seldom meet at one. */
    MAILBOX_COUNT = 64,
    /* Makes a thread's live set about as large as in gcbench. */
    SHELF_PARCEL_COUNT = 4096,
    /* Most objects die young: one parcel in this many is shelved. */
    SHELVING_PERIOD = 16,
    /* One object in this many is freed explicitly, under a collector too. */
    FREEING_PERIOD = 4,
    /* Gives the mean size to within a percent. */
    SIZE_SAMPLE_COUNT = 65536,
    CACHE_LINE_BYTES = 64,
};

/* An object draws one of these, then a size above half of it. Small sizes dominate, as in real programs. */
static const uint16_t SIZE_LIMITS_BYTES[] = {32, 32, 32, 32,  32,  32,  64,  64,
                                             64, 64, 64, 128, 128, 128, 256, 1024};

enum type {
    OBJECT,
    SHELF,
    TYPE_COUNT,
};

struct object {
    struct header header;
    struct object *next;
    /* Random bits that decide the size, the last byte and whether the object is freed explicitly. */
    uint64_t stamp;
    unsigned char payload[];
};

struct shelf {
    struct header header;
    struct object *parcels[SHELF_PARCEL_COUNT];
};

static const struct layout layouts[TYPE_COUNT] = {
    [OBJECT] = {"object", sizeof(struct object), offsetof(struct object, next), .pointer_count = 1},
    [SHELF] = {"shelf", offsetof(struct shelf, parcels), .elements_are_pointers = true},
};

/* Whoever takes a parcel out owns it; the exchange publishes the contents of the one put in. */
struct mailbox {
    _Alignas(CACHE_LINE_BYTES) struct object *_Atomic parcel;
};

static struct mailbox mailboxes[MAILBOX_COUNT];

/* Marsaglia's xorshift. The state is never zero. */
static uint64_t next_random(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

static uint64_t random_seed(unsigned thread_index)
{
    return UINT64_C(0x9e3779b97f4a7c15) * (thread_index + 1);
}

static size_t object_bytes(uint64_t stamp)
{
    size_t choice_count = sizeof SIZE_LIMITS_BYTES / sizeof SIZE_LIMITS_BYTES[0];
    size_t limit_bytes = SIZE_LIMITS_BYTES[(stamp >> 8) % choice_count];
    return sizeof(struct header) + limit_bytes - ((stamp >> 16) & (limit_bytes / 2 - 1));
}

static bool is_freed_explicitly(uint64_t stamp)
{
    return (stamp >> 32) % FREEING_PERIOD == 0;
}

static unsigned char *last_byte(struct object *object)
{
    return &object->payload[object_bytes(object->stamp) - sizeof *object - 1];
}

/* Adds the parcel's stamps to `issued_sum`. */
static struct object *build_parcel(struct mutator mutator, uint64_t *random_state, uint64_t *issued_sum)
{
    struct object *parcel = NULL;
    struct frame frame;
    allocator_push(mutator, &frame, &parcel, 1);
    uint64_t sum = 0;
    for (unsigned count = 0; count < PARCEL_OBJECT_COUNT; count++) {
        uint64_t stamp = next_random(random_state);
        sum += stamp;
        struct object *object = require_memory(allocator_allocate(mutator, OBJECT, object_bytes(stamp)));
        object->next = parcel;
        object->stamp = stamp;
        *last_byte(object) = (unsigned char)stamp;
        parcel = object;
    }
    allocator_pop(mutator, &frame);
    *issued_sum += sum;
    return parcel;
}

/* Verifies a parcel, lets go of it and returns the sum of its stamps. An empty mailbox yields NULL. */
static uint64_t retire_parcel(struct object *parcel)
{
    if (!parcel)
        return 0;
    uint64_t checksum = 0;
    for (unsigned count = 0; count < PARCEL_OBJECT_COUNT; count++) {
        struct object *object = parcel;
        if (!object || *last_byte(object) != (unsigned char)object->stamp)
            harness_fail("a parcel is damaged");
        parcel = object->next;
        checksum += object->stamp;
        if (!allocator_collects() || is_freed_explicitly(object->stamp))
            allocator_free(object);
    }
    return checksum;
}

static struct result work(struct mutator mutator, const struct worker *worker)
{
    uint64_t random_state = random_seed(worker->index);
    uint64_t issued_sum = 0;
    struct shelf *shelf = require_memory(allocator_allocate(mutator, SHELF, sizeof *shelf));
    struct frame frame;
    allocator_push(mutator, &frame, &shelf, 1);
    for (unsigned slot = 0; slot < SHELF_PARCEL_COUNT; slot++) {
        struct object *parcel = build_parcel(mutator, &random_state, &issued_sum);
        allocator_store(mutator, shelf, &shelf->parcels[slot], parcel);
    }

    uint64_t checksum = 0;
    for (unsigned step = 0; step < PARCELS_PER_THREAD; step++) {
        struct mailbox *mailbox = &mailboxes[next_random(&random_state) % MAILBOX_COUNT];
        struct object *parcel =
            atomic_exchange(&mailbox->parcel, build_parcel(mutator, &random_state, &issued_sum));
        if (step % SHELVING_PERIOD == 0) {
            struct object **slot = &shelf->parcels[next_random(&random_state) % SHELF_PARCEL_COUNT];
            struct object *older = *slot;
            allocator_store(mutator, shelf, slot, parcel);
            parcel = older;
        }
        checksum += retire_parcel(parcel);
    }

    for (unsigned slot = 0; slot < SHELF_PARCEL_COUNT; slot++)
        checksum += retire_parcel(shelf->parcels[slot]);
    allocator_pop(mutator, &frame);
    return (struct result){checksum, issued_sum};
}

static uint64_t empty_mailboxes(void)
{
    uint64_t checksum = 0;
    for (unsigned index = 0; index < MAILBOX_COUNT; index++)
        checksum += retire_parcel(atomic_exchange(&mailboxes[index].parcel, NULL));
    return checksum;
}

static size_t mean_parcel_bytes(void)
{
    uint64_t random_state = random_seed(0);
    size_t total_bytes = 0;
    for (unsigned sample = 0; sample < SIZE_SAMPLE_COUNT; sample++)
        total_bytes += cell_bytes(object_bytes(next_random(&random_state)));
    return total_bytes * PARCEL_OBJECT_COUNT / SIZE_SAMPLE_COUNT;
}

int main(int argument_count, char **arguments)
{
    struct benchmark churn = {
        .live_bytes =
            (SHELF_PARCEL_COUNT + MAILBOX_COUNT) * mean_parcel_bytes() + cell_bytes(sizeof(struct shelf)),
        .layouts = layouts,
        .layout_count = TYPE_COUNT,
        .globals = mailboxes,
        .globals_bytes = sizeof mailboxes,
        .work = work,
        .finish = empty_mailboxes,
    };
    return harness_run(&churn, argument_count, arguments);
}
