/* What metronome's snapshot must keep, and what it does in slices. Under collect-every a quantum is one step.
 */
#include "precise_edges/open_cycle.h"

#include <stdlib.h>

#define METRONOME_TEST(name, options) TEST_BODY(name, options) UNDER(name, metronome) static void name(void)
#define STEPWISE "poison,collect-every=16k"

enum {
    MANY = 20000,
    /* More than any step takes. */
    STEP_ITEMS = 2048,
};

static void trace_up_to_length(lgc_visitor *visitor, void *subject)
{
    struct vector *stack = subject;
    lgc_visit(visitor, stack->items, stack->length);
}

static struct vector **keep_stack(size_t capacity)
{
    lgc_type type =
        define_type((lgc_type_info){"stack", .bytes = sizeof(struct vector), .trace = trace_up_to_length});
    return keep(lgc_alloc(thread, type, sizeof(struct vector) + capacity * sizeof(void *)));
}

METRONOME_TEST(a_value_that_a_lower_length_hides_from_a_callback_is_kept, STEPWISE)
{
    struct vector **stack = keep_stack(2);
    struct pair **popped[] = {keep(NULL), keep(NULL)};
    for (size_t i = 0; i < 2; i++, (*stack)->length++)
        set_item(stack, i, new_pair(i));
    build_shelves();
    open_cycle();
    for (size_t i = 2; i; i--)
        *popped[i - 1] = (*stack)->items[--(*stack)->length];
    set_item(stack, 0, NULL);
    close_cycle();
    assert_pair(*popped[0], 0);
    assert_pair(*popped[1], 1);
}

METRONOME_TEST(stale_words_that_a_callback_does_not_visit_do_no_harm, STEPWISE ",off-heap-from=1m")
{
    struct vector **stack = keep_stack(3 * (size_t)PARCELS);
    build_shelves();
    for (size_t i = 0; i < PARCELS; i++) {
        char *parcel = ((struct vector *)(*shelves)->items[i / SHELF_PARCELS])->items[i % SHELF_PARCELS];
        for (size_t word = 0; word < 2; word++)
            (*stack)->items[2 * i + word] = word ? parcel + sizeof(void *) : parcel - sizeof(void *);
    }
    static const size_t sizes[] = {64, 64 * KIB, 2 * MIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        void *doomed = new_bytes(sizes[i]);
        (*stack)->items[2 * (size_t)PARCELS + i] = doomed;
    }
    assert_true(lgc_collect(LGC_CAUSE_EXPLICIT_NO_COMPACTION));
    complete_cycle();
    open_cycle();
    lgc_fill(thread, *stack, (*stack)->items, NULL, 3 * (size_t)PARCELS);
    swap_parcels(PARCELS);
    close_cycle();
    assert_parcels();
}

METRONOME_TEST(stores_without_allocation_take_no_more_and_more_memory, STEPWISE)
{
    build_shelves();
    open_cycle();
    size_t before_bytes = resident_bytes();
    swap_parcels(2000000);
    assert_true(seen.is_marking);
    assert_at_most(resident_bytes(), before_bytes + 4 * MIB);
    close_cycle();
    assert_parcels();
}

/* The clock starts quanta too, which take many steps. So this is the most of some cycles. */
static size_t pauses_of_a_cycle(void)
{
    size_t most = 0;
    for (int i = 0; i < 8; i++) {
        close_cycle();
        size_t before = seen.pauses;
        complete_cycle();
        most = seen.pauses - before > most ? seen.pauses - before : most;
    }
    return most;
}

static struct vector **keep_pairs(void)
{
    struct vector **pairs = keep(new_vector(MANY));
    for (size_t i = 0; i < MANY; i++)
        set_item(pairs, i, new_pair(i));
    return pairs;
}

/* They all hold one object, so it is not marking that takes the pauses. */
METRONOME_TEST(arrays_handles_and_registrations_each_take_many_quanta, STEPWISE ",utilization=99")
{
    build_shelves();
    *shelves = NULL;
    struct pair **pair = keep(new_pair(1));
    lgc_queue *queue = lgc_queue_new(thread);
    size_t least_pauses = pauses_of_a_cycle() + MANY / STEP_ITEMS;

    struct vector **array = keep(new_vector(MANY));
    lgc_fill(thread, *array, (*array)->items, *pair, MANY);
    assert_at_least(pauses_of_a_cycle(), least_pauses);
    *array = NULL;

    for (size_t i = 0; i < MANY; i++)
        assert_true(lgc_queue_register(thread, queue, *pair));
    size_t pauses = pauses_of_a_cycle();
    assert_at_least(pauses, least_pauses);

    for (size_t i = 0; i < MANY; i++)
        assert_non_null(lgc_handle_new(thread, *pair));
    assert_at_least(pauses_of_a_cycle(), pauses + MANY / STEP_ITEMS);
}

METRONOME_TEST(what_leaves_a_handle_a_pin_or_a_queue_before_its_slice_is_kept, STEPWISE)
{
    static lgc_handle *handles[MANY];
    static void *pinned[MANY];
    lgc_queue *queue = lgc_queue_new(thread);
    for (size_t i = 0; i < MANY; i++) {
        assert_true(lgc_queue_register(thread, queue, new_pair(i)));
        assert_true(lgc_pin(thread, pinned[i] = new_pair(i)));
        handles[i] = lgc_handle_new(thread, new_pair(i));
    }
    build_shelves();
    open_cycle();
    struct vector **taken = keep(new_vector(3 * (size_t)MANY));
    size_t sum = 0;
    for (size_t i = 0; i < MANY; i++) {
        set_item(taken, 3 * i, lgc_handle_get(thread, handles[i]));
        lgc_handle_free(thread, handles[i]);
        set_item(taken, 3 * i + 1, pinned[i]);
        lgc_unpin(thread, pinned[i]);
        set_item(taken, 3 * i + 2, lgc_queue_take(thread, queue));
        /* So that the slices go on meanwhile. */
        if (i > MANY / 2)
            new_bytes(KIB);
    }
    complete_cycle();
    for (size_t i = 0; i < 3 * (size_t)MANY; i++) {
        assert_int_equal(lgc_type_of((*taken)->items[i]), pair_type);
        sum += ((struct pair *)(*taken)->items[i])->number;
    }
    assert_int_equal(sum, 3 * (size_t)MANY * (MANY - 1) / 2);
}

static atomic_size_t weak_phases;

static void count_weak_phases(const lgc_event *event, void *unused)
{
    (void)unused;
    weak_phases += event->phase == LGC_PHASE_WEAK;
}

static size_t weak_phases_of_clearing(void)
{
    struct vector **pairs = keep_pairs(), **table = keep(new_vector(MANY));
    for (size_t i = 0; i < MANY; i++) {
        void *key = (*pairs)->items[i];
        set_item(table, i, i % 2 ? lgc_weak_new(thread, key) : lgc_ephemeron_new(thread, key, key));
    }
    collect();
    weak_phases = 0;
    lgc_fill(thread, *pairs, (*pairs)->items, NULL, MANY / 2);
    while (!weak_phases)
        new_bytes(8 * KIB);
    for (size_t i = 0; i < MANY; i++) {
        assert_ptr_equal(lgc_reference_get(thread, (*table)->items[i]), (*pairs)->items[i]);
        if (i % 2 == 0)
            assert_ptr_equal(lgc_ephemeron_value(thread, (*table)->items[i]), (*pairs)->items[i]);
    }
    void **young = watch(*(void **)keep(new_pair(7)));
    assert_pair(watched(young), 7);
    close_cycle();
    assert_pair(watched(young), 7);
    *pairs = *table = NULL;
    return weak_phases;
}

/* Now and then the clock starts a whole quantum between the steps, and that one does all the rest. */
METRONOME_TEST(references_that_are_cleared_in_slices_all_read_as_cleared_from_the_first,
               STEPWISE ",utilization=99")
{
    build_shelves();
    assert_non_null(lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_PHASE_START), count_weak_phases, NULL));
    size_t phases = 0;
    for (size_t round = 0; round < 8 && phases < MANY / STEP_ITEMS; round++)
        phases = weak_phases_of_clearing();
    assert_at_least(phases, MANY / STEP_ITEMS);
}

METRONOME_TEST(a_chain_of_ephemerons_takes_quanta_in_line_with_its_length, "poison,collect-every=1k")
{
    enum {
        LINKS = 2000
    };
    struct vector **table = keep(new_vector(LINKS));
    struct pair **first = keep(new_pair(0)), **key = keep(*first);
    for (size_t i = 0; i < LINKS; i++) {
        struct pair *next = new_pair(i + 1);
        void *ephemeron = lgc_ephemeron_new(thread, *key, next);
        *key = lgc_ephemeron_value(thread, ephemeron);
        set_item(table, i * 7 % LINKS, ephemeron);
    }
    void **last = watch(*key);
    *key = NULL;
    build_shelves();
    assert_at_most(pauses_of_a_cycle(), 2 * LINKS);
    assert_pair(watched(last), LINKS);
    *first = NULL;
    complete_cycle();
    assert_null(watched(last));
}

/* In the census of the last cycle. */
static size_t census_count(const char *name)
{
    lgc_census census;
    lgc_census_entry entries[8];
    size_t count = lgc_get_census(&census, sizeof census, entries, COUNT_OF(entries), sizeof *entries);
    assert_int_equal(census.cycle_id, last_global_cycle().id);
    for (size_t i = 0; i < count && i < COUNT_OF(entries); i++)
        if (strcmp(entries[i].name, name) == 0)
            return entries[i].objects;
    return 0;
}

METRONOME_TEST(a_census_counts_what_is_new_in_the_cycle_too, STEPWISE ",census")
{
    build_shelves();
    open_cycle();
    struct pair **list = keep_list(100);
    close_cycle();
    assert_at_least(seen.completed, 1);
    assert_int_equal(census_count("pair"), PARCELS + 100);
    assert_list(*list, 100);
}

METRONOME_TEST(a_cycle_without_memory_for_its_snapshot_is_finished_in_a_pause, STEPWISE ",min-heap=64m")
{
    build_shelves();
    void **weak = watch(new_pair(1));
    size_t halted = seen.halted;
    limit_address_space(64 * KIB);
    while (seen.halted == halted)
        new_bytes(8 * KIB);
    assert_int_equal(last_global_cycle().cause, LGC_CAUSE_COMPLETION);
    assert_null(watched(weak));
    assert_parcels();
}

static struct {
    uint64_t start_ns, end_ns;
    size_t count, early_count;
} quanta;

static void check_rest(const lgc_event *event, void *unused)
{
    (void)unused;
    if (event->kind == LGC_EVENT_PAUSE_END) {
        quanta.end_ns = event->time_ns;
        return;
    }
    uint64_t length_ns = quanta.end_ns - quanta.start_ns;
    quanta.count++;
    quanta.early_count += event->time_ns - quanta.end_ns < 9 * (length_ns < 400000 ? length_ns : 400000);
    quanta.start_ns = event->time_ns;
}

/* A slow machine can only lengthen a rest. */
METRONOME_TEST(the_program_gets_its_share_after_each_quantum, "quantum=500us,utilization=90,max-heap=2g")
{
    build_shelves();
    keep_list(100000);
    collect();
    size_t halted = seen.halted;
    uint64_t events = LGC_EVENT_BIT(LGC_EVENT_PAUSE_START) | LGC_EVENT_BIT(LGC_EVENT_PAUSE_END);
    assert_non_null(lgc_hook_add(events, check_rest, NULL));
    while (quanta.count < 20)
        new_pair(0);
    assert_int_equal(seen.halted, halted);
    assert_int_equal(quanta.early_count, 0);
}

/* Every kind of object that needs care when several threads mark, and each of them shared. */
METRONOME_TEST(threads_that_share_a_quantum_list_and_count_each_object_once,
               "poison,verify,census,gc-threads=4,quantum=500us,max-heap=96m")
{
    struct vector **pairs = keep_pairs(), **table = keep(new_vector(4 * (size_t)MANY));
    struct vector **stack = keep_stack(1);
    lgc_type stack_type = lgc_type_of(*stack);
    for (size_t i = 0; i < MANY; i++) {
        struct pair *value = new_pair(i);
        void *made = lgc_ephemeron_new(thread, (*pairs)->items[i], value);
        set_item(table, i, made);
        set_item(table, 2 * (size_t)MANY + i, made);
        *stack = lgc_alloc(thread, stack_type, sizeof(struct vector) + sizeof(void *));
        set_item(stack, 0, new_pair(i));
        (*stack)->length = 1;
        set_item(table, MANY + i, *stack);
        set_item(table, 3 * (size_t)MANY + i, *stack);
    }
    build_shelves();
    unsigned markers = 0;
    for (size_t round = 0; round < 5 || (markers < 2 && round < 200); round++) {
        open_cycle();
        swap_parcels(PARCELS);
        close_cycle();
        markers = last_global_cycle().threads > markers ? last_global_cycle().threads : markers;
        assert_int_equal(census_count("stack"), MANY);
    }
    assert_at_least(markers, 2);
    for (size_t i = 0; i < MANY; i++) {
        assert_pair(lgc_ephemeron_value(thread, (*table)->items[i]), i);
        assert_pair(((struct vector *)(*table)->items[MANY + i])->items[0], i);
    }
    assert_parcels();
}
