/* What concurrent cycles promise. */
#include "model/random.h"
#include "precise_edges/open_cycle.h"

#include <sched.h>

enum {
    THREADS = 3
};

static atomic_bool is_done;

static void note_release(void *count)
{
    ++*(size_t *)count;
}

OPEN_CYCLE_TEST(a_concurrent_cycle_clears_queues_releases_and_unloads, HELPED)
{
    size_t released = 0;
    lgc_queue *queue = lgc_queue_new(thread);
    struct pair **doomed = keep(new_pair(1));
    void **weak = watch(*doomed), **ephemeron = keep(lgc_ephemeron_new(thread, *doomed, *doomed));
    assert_true(lgc_queue_register(thread, queue, *doomed));
    struct pair **owner = keep(new_pair(2));
    define_type(
        (lgc_type_info){"loaded", .bytes = 16, .loader = lgc_loader_new(thread, "loader", *owner, NULL)});
    lgc_continuation_info info = {.release = note_release, .data = &released};
    void **continuation = keep(lgc_continuation_new(thread, &info, sizeof info));
    lgc_continuation_switch(thread, *continuation, NULL, NULL);
    lgc_continuation_switch(thread, NULL, NULL, NULL);
    build_shelves();
    complete_cycle();
    assert_pair(watched(weak), 1);
    assert_int_equal(released + statistics_now().unloaded_loaders, 0);

    *continuation = *doomed = *owner = NULL;
    complete_cycle();
    assert_null(watched(weak));
    assert_null(lgc_ephemeron_value(thread, *ephemeron));
    assert_pair(lgc_queue_take(thread, queue), 1);
    assert_int_equal(released, 1);
    assert_int_equal(statistics_now().unloaded_loaders, 1);
}

static size_t used_bytes_after_cycles(void)
{
    complete_cycle();
    complete_cycle();
    return heap_now().usage.used_bytes;
}

/* A cycle may keep what is allocated while it runs. */
OPEN_CYCLE_TEST(concurrent_cycles_free_objects_of_every_size, HELPED ",off-heap-from=2m,nursery=256k")
{
    static const size_t sizes[] = {KIB, 64 * KIB, 4 * MIB};
    build_shelves();
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct vector **doomed = keep(new_vector(12 * MIB / sizes[i]));
        for (size_t j = 0; j < (*doomed)->length; j++)
            set_item(doomed, j, new_bytes(sizes[i]));
        collect();
        size_t before_bytes = heap_now().usage.used_bytes, halted = seen.halted;
        *doomed = NULL;
        assert_at_most(used_bytes_after_cycles(), before_bytes - 6 * MIB);
        assert_int_equal(seen.halted, halted);
    }
}

/* The open cycle keeps the last one, so it takes a second one to make room. */
OPEN_CYCLE_TEST(an_allocation_that_outruns_the_cycle_halts_it_and_succeeds, ALONE ",max-heap=8m")
{
    build_shelves();
    struct bytes **hoard = keep(NULL);
    for (int round = 0; round < 3; round++) {
        *hoard = NULL;
        *hoard = new_bytes(4 * MIB);
        open_cycle();
    }
    assert_at_least(seen.halted, 1);
    assert_parcels();
}

static void replace_objects(void *table)
{
    struct vector **root = table;
    struct random random = {(uintptr_t)thread};
    for (size_t i = 0; i < 30000; i++) {
        size_t bytes = i % 1000 ? 16 + random_below(&random, 400) : 200 * KIB;
        struct bytes *object = new_bytes(bytes);
        if (bytes < KIB)
            set_item(root, random_below(&random, (*root)->length), object);
    }
}

/* About 7 MB stay alive. */
COLLECTING_TEST(threads_that_allocate_flat_out_in_a_tight_heap_never_fail,
                "max-heap=11m,excessive-ratio=100,quantum=500us," HELPED)
{
    struct vector **table = keep(new_vector(30000));
    build_shelves();
    pthread_t others[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        others[i] = spawn(replace_objects, table);
    replace_objects(table);
    for (size_t i = 0; i < THREADS; i++)
        join(others[i]);
    assert_parcels();
}

/* Takes what a place holds, and leaves what it had, which for a while is in no object. */
static void *exchange(struct random *random, size_t places, void *held)
{
    size_t place = random_below(random, places) * (PARCELS / places);
    struct vector *shelf = (*shelves)->items[place / SHELF_PARCELS];
    void **slot = &shelf->items[place % SHELF_PARCELS];
    for (;;) {
        void *found = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
        if (lgc_compare_and_swap(thread, shelf, slot, found, held) == found)
            return found;
    }
}

static void juggle(void *hand)
{
    void **held = hand;
    struct random random = {(uintptr_t)hand};
    while (seen.completed < 6) {
        *held = exchange(&random, random_below(&random, 2) ? 16 : PARCELS, *held);
        new_bytes(256);
        if (*held && random_below(&random, 4) == 0) {
            struct pair *twin = new_pair(0);
            twin->number = ((struct pair *)*held)->number;
            *held = twin;
        }
    }
}

OPEN_CYCLE_TEST(threads_that_race_for_the_same_fields_lose_nothing, HELPED)
{
    build_shelves();
    seen.completed = 0;
    void **hands[THREADS];
    pthread_t others[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        others[i] = spawn(juggle, hands[i] = keep(NULL));
    for (size_t i = 0; i < THREADS; i++)
        join(others[i]);
    for (size_t i = 0, place = 0; place < PARCELS; place++) {
        struct vector *shelf = (*shelves)->items[place / SHELF_PARCELS];
        while (!shelf->items[place % SHELF_PARCELS] && i < THREADS)
            set_item(&shelf, place % SHELF_PARCELS, *hands[i++]);
    }
    assert_parcels();
}

static atomic_bool witness_is_running;
static atomic_size_t traces;
static _Thread_local bool may_trace_here;

static void bear_witness(void *unused)
{
    (void)unused;
    while (!is_done) {
        witness_is_running = true;
        sched_yield();
        witness_is_running = false;
        lgc_safepoint(thread);
    }
}

static void trace_nothing(lgc_visitor *visitor, void *subject)
{
    (void)visitor;
    (void)subject;
    assert_true(may_trace_here || !witness_is_running);
    traces++;
}

enum {
    TRACED = 100
};

static void change_traced(struct vector *traced, void *continuation)
{
    may_trace_here = is_under("metronome");
    lgc_will_change(thread, traced->items[traces % TRACED]);
    lgc_continuation_switch(thread, continuation, NULL, NULL);
    lgc_continuation_switch(thread, NULL, NULL, NULL);
    may_trace_here = false;
}

OPEN_CYCLE_TEST(trace_callbacks_run_only_while_the_threads_are_stopped, HELPED ",collect-every=64k")
{
    lgc_type type = define_type((lgc_type_info){"traced", .bytes = 16, .trace = trace_nothing});
    struct vector **traced = keep(new_vector(TRACED));
    for (size_t i = 0; i < (*traced)->length; i++)
        set_item(traced, i, lgc_alloc(thread, type, i % 50 ? 16 : 20 * KIB));
    lgc_continuation_info info = {.trace = trace_nothing};
    void **continuation = keep(lgc_continuation_new(thread, &info, sizeof info));
    assert_non_null(lgc_roots_add_callback(thread, "callback", trace_nothing, NULL));
    build_shelves();
    pthread_t witness = spawn(bear_witness, NULL);
    traces = 0;
    for (size_t before = seen.completed; seen.completed < before + 2; new_bytes(8 * KIB))
        change_traced(*traced, *continuation);
    is_done = true;
    join(witness);
    assert_at_least(traces, (*traced)->length);
}

static lgc_barrier barrier_for(const char *options, unsigned barriers)
{
    start_runtime_with((lgc_setup){.options = options, .barriers = barriers});
    lgc_jit_info info;
    lgc_get_jit_info(&info, sizeof info);
    return (lgc_barrier)info.barrier;
}

/* The graph model runs the other policies with that barrier. */
COLD_TEST(metronome_refuses_a_jit_that_can_only_mark_cards)
{
    lgc_setup setup = {.options = "policy=metronome", .barriers = LGC_BARRIER_CARD};
    lgc_error error;
    assert_false(lgc_start(&setup, sizeof setup, &error));
    assert_contains(error.message, "metronome");
    assert_contains(error.message, "barrier");
    assert_int_equal(barrier_for("policy=metronome", LGC_BARRIER_CARD | LGC_BARRIER_CHECKED),
                     LGC_BARRIER_CHECKED);
}
