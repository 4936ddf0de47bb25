/* Programs that change much while a cycle is open, or announce a change when it is half made. */
#include "precise_edges/open_cycle.h"

#include <stdlib.h>
#include <string.h>

#define TEST_UNDER(policy, name, options) TEST_BODY(name, options) UNDER(name, policy) static void name(void)
#define STEPWISE "poison,collect-every=16k"

enum {
    CARD_ITEMS = (1 << LGC_CARD_SHIFT) / sizeof(void *),
    /* More than a thread dirties before it has them cleaned. */
    MANY_CARDS = 10000,
};

TEST_UNDER(optavgpause, a_cycle_ends_though_the_program_dirties_cards_faster_than_it_allocates,
           ALONE ",max-heap=256m")
{
    struct vector **table = keep(new_vector((size_t)MANY_CARDS * CARD_ITEMS));
    build_shelves();
    while (!seen.completed && !seen.halted) {
        struct bytes *value = new_bytes(32 * KIB);
        for (size_t card = 0; card < MANY_CARDS; card++)
            set_item(table, card * CARD_ITEMS, value);
    }
    assert_int_equal(seen.halted, 0);
    assert_at_most(heap_now().usage.used_bytes, 128 * MIB);
    assert_parcels();
}

/* Each scavenge hands the marker more cards than the program pays for until the next. */
TEST_UNDER(gencon, a_cycle_ends_though_a_small_nursery_swamps_it_with_cards,
           ALONE ",nursery=256k,max-heap=256m")
{
    enum {
        CARDS = 4 * MANY_CARDS,
        MOST_ROUNDS = 300,
    };
    struct vector **table = keep(new_vector((size_t)CARDS * CARD_ITEMS));
    build_shelves();
    lgc_fill(thread, *table, (*table)->items, *shelves, (*table)->length);
    while (!seen.is_marking)
        new_bytes(32 * KIB);
    for (size_t round = 0; seen.is_marking; round++) {
        assert_at_most(round, MOST_ROUNDS);
        struct pair *value = new_pair(round);
        for (size_t card = 0; card < CARDS; card++)
            set_item(table, card * CARD_ITEMS, value);
        make_garbage(128 * KIB);
    }
    assert_parcels();
}

/* Outside the heap. What lies beyond its length is stale. */
static struct {
    size_t length;
    void *items[2];
    size_t traces;
} stack;

static void trace_stack(lgc_visitor *visitor, void *unused)
{
    (void)unused;
    stack.traces++;
    lgc_visit(visitor, stack.items, stack.length);
}

/* Puts the object where the marker comes last. */
static struct pair **keep_far(void **object)
{
    struct pair **list = keep(new_pair(0));
    lgc_store(thread, *list, &(*list)->first, *object);
    for (size_t i = 1; i < PARCELS; i++)
        assert_true(push(list, i));
    *object = NULL;
    return list;
}

static void *far_object(const struct pair *list)
{
    while (list->rest)
        list = list->rest;
    return list->first;
}

TEST_UNDER(metronome, a_stale_slot_that_a_callback_visits_before_it_is_set_does_no_harm, STEPWISE)
{
    lgc_type type = define_type((lgc_type_info){"stack", .bytes = 16, .trace = trace_stack});
    struct pair **list = keep_far(keep(lgc_alloc(thread, type, 16)));
    struct bytes **filler = keep(new_bytes(KIB));
    memset((*filler)->data, 0xEE, KIB - sizeof **filler);
    stack.items[stack.length++] = new_pair(1);
    build_shelves();
    open_cycle();
    /* A larger object has taken the place of the one that was popped. */
    stack.items[1] = (char *)*filler + KIB / 2;

    struct pair *pushed = new_pair(2);
    stack.length++;
    lgc_will_change(thread, far_object(*list));
    struct pair **replaced = keep(stack.items[0]);
    stack.items[0] = NULL;
    stack.items[1] = pushed;
    close_cycle();
    assert_pair(*replaced, 1);
    assert_pair(stack.items[1], 2);
}

static sem_t has_entered, may_leave;

static void run_far_continuation(void *list)
{
    lgc_continuation_switch(thread, far_object(*(struct pair **)list), NULL, NULL);
    sem_post(&has_entered);
    await(&may_leave);
    lgc_continuation_switch(thread, NULL, NULL, NULL);
}

/* Its thread changes what the callback reads, and takes no lock for that. */
TEST_UNDER(metronome, a_running_continuation_is_traced_only_in_pauses, STEPWISE)
{
    lgc_continuation_info info = {.trace = trace_stack};
    struct pair **list = keep_far(keep(lgc_continuation_new(thread, &info, sizeof info)));
    build_shelves();
    sem_init(&has_entered, 0, 0);
    sem_init(&may_leave, 0, 0);
    pthread_t runner = spawn(run_far_continuation, list);
    await(&has_entered);
    open_cycle();
    size_t traces = stack.traces;
    lgc_will_change(thread, far_object(*list));
    assert_int_equal(stack.traces, traces);
    sem_post(&may_leave);
    join(runner);
    close_cycle();
    assert_parcels();
}

TEST_UNDER(metronome, a_halted_cycle_that_compacts_keeps_soft_references, STEPWISE ",max-heap=256m")
{
    enum {
        PAIRS = 400000,
        KEPT_DIVISOR = 8,
    };
    lgc_type_info info = {"box", .bytes = 16};
    lgc_type type = define_type(info);
    build_shelves();
    struct vector **pairs = keep(new_vector(PAIRS));
    for (size_t i = 0; i < PAIRS; i++)
        set_item(pairs, i, new_pair(i));
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    void **soft = keep(lgc_soft_new(thread, new_pair(1)));
    for (size_t i = 0; i < PAIRS; i++)
        if (i % KEPT_DIVISOR)
            set_item(pairs, i, NULL);
    /* Large objects leave the gaps unfilled. */
    for (size_t before = seen.completed; seen.completed == before || !seen.is_marking;)
        new_bytes(32 * KIB);
    assert_true(lgc_type_redefine(thread, type, &info, sizeof info, NULL, NULL, NULL));
    assert_at_least(last_global_cycle().compacted_bytes, 1);
    assert_pair(lgc_reference_get(thread, *soft), 1);
}
