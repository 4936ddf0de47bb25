/* What balanced's partial collections do with old regions, and how the nursery follows the pause target. */
#include "precise/test.h"

#include <time.h>

#define BALANCED_TEST(name, options) TEST_BODY(name, options) UNDER(name, balanced) static void name(void)
/* Global cycles come only when they are asked for, and leave the regions as they find them. */
#define QUIET "poison,initial-heap=256m,nursery=1m"

enum {
    /* Of pairs, in some dozens of regions. */
    COUNT = 1 << 16,
    MOST_PARTIALS = 2000,
};

static struct vector **table;
static uintptr_t addresses[COUNT];

static struct pair *pair_at(size_t index)
{
    return (*table)->items[index];
}

/* Makes them old, side by side in the order of their numbers. */
static void fill_table(void)
{
    table = keep(new_vector(COUNT));
    struct pair **list = keep_list(COUNT);
    assert_true(lgc_collect(LGC_CAUSE_EXPLICIT_NO_COMPACTION));
    while (*list) {
        struct pair *pair = *list;
        *list = pair->rest;
        lgc_store(thread, pair, &pair->rest, NULL);
        set_item(table, pair->number, pair);
    }
}

static void thin_out(size_t first, size_t end, size_t keep_one_in)
{
    for (size_t i = first; i < end; i++)
        if (i % keep_one_in)
            set_item(table, i, NULL);
}

/* The next partial collection chooses candidates. */
static void sweep(void)
{
    assert_true(lgc_collect(LGC_CAUSE_ALLOCATION));
    assert_int_equal(last_global_cycle().compacted_bytes, 0);
    for (size_t i = 0; i < COUNT; i++)
        addresses[i] = (uintptr_t)pair_at(i);
}

static size_t collect_partially(void)
{
    assert_true(lgc_collect_local());
    assert_int_equal(last_scavenge().type, LGC_CYCLE_PARTIAL);
    assert_true(last_scavenge().id > last_global_cycle().id);
    return last_scavenge().compacted_bytes;
}

/* Checks each of them too. */
static size_t percent_moved(size_t first, size_t end)
{
    size_t live = 0, moved = 0;
    for (size_t i = first; i < end; i++) {
        if (!addresses[i] || !pair_at(i))
            continue;
        assert_pair(pair_at(i), i);
        live++;
        moved += (uintptr_t)pair_at(i) != addresses[i];
    }
    return moved * 100 / live;
}

static void empty_regions(size_t first, size_t end)
{
    for (int i = 0; i < MOST_PARTIALS && percent_moved(first, end) < 90; i++)
        collect_partially();
    assert_at_least(percent_moved(first, end), 90);
}

static size_t old_total_bytes(void)
{
    lgc_pool pools[4];
    assert_int_equal(lgc_get_pools(pools, COUNT_OF(pools), sizeof *pools), COUNT_OF(pools));
    assert_string_equal(pools[2].name, "balanced-old");
    return pools[2].now.total_bytes;
}

BALANCED_TEST(a_partial_collection_empties_sparse_regions_and_leaves_full_ones,
              QUIET ",verify,pause-target=60s")
{
    fill_table();
    thin_out(0, COUNT / 2, 8);
    sweep();
    size_t total_bytes = old_total_bytes(), half_bytes = COUNT / 2 * sizeof(struct pair);
    assert_in_range(collect_partially(), half_bytes / 9, half_bytes / 4);
    assert_int_equal(last_scavenge().promoted_bytes + last_scavenge().copied_bytes, 0);
    assert_int_equal(last_scavenge().used_bytes_after, last_scavenge().used_bytes_before);
    assert_at_least(percent_moved(0, COUNT / 2), 90);
    assert_at_most(percent_moved(COUNT / 2, COUNT), 10);
    assert_at_most(old_total_bytes(), total_bytes - half_bytes / 2);
    assert_int_equal(collect_partially(), 0);
}

BALANCED_TEST(compact_never_keeps_old_objects_in_place, QUIET ",compact=never")
{
    fill_table();
    thin_out(0, COUNT, 8);
    sweep();
    assert_int_equal(collect_partially() + collect_partially(), 0);
    assert_int_equal(percent_moved(0, COUNT), 0);
}

static void assert_emptied_in_order(size_t earlier, size_t later)
{
    size_t evacuations = 0;
    for (int i = 0; i < MOST_PARTIALS && percent_moved(earlier, earlier + COUNT / 2) < 80; i++) {
        assert_at_most(percent_moved(later, later + COUNT / 2), 15);
        evacuations += collect_partially() != 0;
    }
    assert_at_least(percent_moved(earlier, earlier + COUNT / 2), 80);
    assert_at_least(evacuations, 1);
    assert_at_most(percent_moved(later, later + COUNT / 2), 80);
}

BALANCED_TEST(a_short_pause_takes_the_emptiest_regions_first, QUIET ",pause-target=500us")
{
    fill_table();
    thin_out(0, COUNT / 2, 2);
    thin_out(COUNT / 2, COUNT, 16);
    sweep();
    assert_emptied_in_order(COUNT / 2, 0);
}

/* Each pair of the emptier half is on four more cards. */
BALANCED_TEST(regions_that_many_cards_refer_to_wait_for_those_that_pay_better, QUIET ",pause-target=500us")
{
    enum {
        CARD_ITEMS = 64,
        HOLDERS = COUNT / 2 / 16 * 4,
    };
    struct vector **holders = keep(new_vector((size_t)HOLDERS * CARD_ITEMS));
    fill_table();
    thin_out(0, COUNT / 2, 4);
    thin_out(COUNT / 2, COUNT, 16);
    for (size_t i = 0; i < HOLDERS; i++)
        set_item(holders, i * CARD_ITEMS, pair_at(COUNT / 2 + i / 4 * 16));
    sweep();
    assert_emptied_in_order(0, COUNT / 2);
}

struct box {
    lgc_header header;
    void **outside;
};

static void trace_box(lgc_visitor *visitor, void *box)
{
    lgc_visit(visitor, ((struct box *)box)->outside, 1);
}

/* Every kind of place that can refer to the pair with this number. */
struct holders {
    size_t number;
    struct pair **field;
    struct vector **element, **off_heap;
    struct box **box;
    void *outside;
    void **weak, **soft, **ephemeron;
    lgc_handle *handle;
};

static void make_holders(struct holders *holders, size_t number)
{
    lgc_type box_type = define_type((lgc_type_info){"box", .bytes = sizeof(struct box), .trace = trace_box});
    holders->number = number;
    holders->field = keep(new_pair(0));
    holders->element = keep(new_vector(20000));
    holders->off_heap = keep(new_vector(200000));
    holders->box = keep(lgc_alloc(thread, box_type, sizeof(struct box)));
    (*holders->box)->outside = &holders->outside;
}

static void fill_holders(struct holders *holders)
{
    size_t number = holders->number;
    lgc_store(thread, *holders->field, &(*holders->field)->first, pair_at(number));
    set_item(holders->element, 19999, pair_at(number));
    set_item(holders->off_heap, 199999, pair_at(number));
    lgc_will_change(thread, *holders->box);
    holders->outside = pair_at(number);
    holders->weak = watch(pair_at(number));
    holders->soft = keep(lgc_soft_new(thread, pair_at(number)));
    holders->ephemeron = keep(lgc_ephemeron_new(thread, *table, pair_at(number)));
    holders->handle = lgc_handle_new(thread, pair_at(number));
}

static void check_holders(const struct holders *holders)
{
    const void *values[] = {(*holders->field)->first,
                            (*holders->element)->items[19999],
                            (*holders->off_heap)->items[199999],
                            holders->outside,
                            watched(holders->weak),
                            watched(holders->soft),
                            lgc_ephemeron_value(thread, *holders->ephemeron),
                            lgc_handle_get(thread, holders->handle)};
    assert_true((uintptr_t)pair_at(holders->number) != addresses[holders->number]);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_ptr_equal(values[i], pair_at(holders->number));
}

/* The first are found by the rebuilding. A critical region puts the evacuation off, so the second are seen by
 * the barrier, and the third as they are promoted. */
BALANCED_TEST(every_reference_into_a_region_follows_its_object,
              QUIET ",off-heap-from=1m,max-tenure=1,pause-target=60s")
{
    static struct holders early, stored, promoted;
    make_holders(&early, COUNT / 4);
    make_holders(&stored, COUNT / 2);
    struct pair **ballast = keep_list(COUNT);
    fill_table();
    thin_out(0, COUNT, 8);
    fill_holders(&early);
    sweep();
    lgc_critical_begin(thread);
    make_garbage(MIB);
    assert_true(last_scavenge().id > last_global_cycle().id);
    assert_int_equal(percent_moved(0, COUNT), 0);
    fill_holders(&stored);
    make_holders(&promoted, COUNT / 4 * 3);
    fill_holders(&promoted);
    assert_true(push(ballast, COUNT));
    while (push(ballast, (*ballast)->number + 1) && (*ballast)->number < COUNT / 2 * 3)
        continue;
    lgc_critical_end(thread);
    empty_regions(0, COUNT);
    check_holders(&early);
    check_holders(&stored);
    check_holders(&promoted);
}

BALANCED_TEST(what_has_died_in_a_region_since_the_marking_is_cleared_and_queued, QUIET ",verify")
{
    lgc_queue *queue = lgc_queue_new(thread);
    fill_table();
    thin_out(0, COUNT, 8);
    void **weak = watch(pair_at(COUNT / 2));
    assert_true(lgc_queue_register(thread, queue, pair_at(COUNT / 4)));
    sweep();
    set_item(table, COUNT / 2, NULL);
    set_item(table, COUNT / 4, NULL);
    empty_regions(0, COUNT);
    assert_null(watched(weak));
    assert_pair(lgc_queue_take(thread, queue), COUNT / 4);
}

BALANCED_TEST(pinned_objects_stay_and_hashes_go_along, QUIET ",verify")
{
    fill_table();
    thin_out(0, COUNT, 8);
    struct pair *pinned = pair_at(COUNT / 2);
    assert_true(lgc_pin(thread, pinned));
    uint64_t hash = lgc_hash(thread, pair_at(COUNT / 4));
    sweep();
    struct pair *young = new_pair(COUNT);
    lgc_store(thread, pinned, &pinned->first, young);
    empty_regions(0, COUNT);
    collect_partially();
    assert_ptr_equal(pair_at(COUNT / 2), pinned);
    assert_pair(pinned->first, COUNT);
    assert_true((uintptr_t)pair_at(COUNT / 4) != addresses[COUNT / 4]);
    assert_int_equal(lgc_hash(thread, pair_at(COUNT / 4)), hash);
}

static void trace_slowly(lgc_visitor *visitor, void *object)
{
    lgc_visit(visitor, &((struct pair *)object)->rest, 1);
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do
        clock_gettime(CLOCK_MONOTONIC, &now);
    while (now.tv_sec == start.tv_sec && now.tv_nsec < start.tv_nsec + 4000);
}

/* Everything survives, and a megabyte takes 4 ms. */
static size_t largest_eden_bytes(void)
{
    lgc_type type = define_type((lgc_type_info){"slow", .bytes = KIB, .trace = trace_slowly});
    struct pair **list = keep(NULL);
    size_t largest_bytes = 0;
    for (size_t i = 0; i < 24 * KIB; i++) {
        struct pair *pair = lgc_alloc(thread, type, KIB);
        pair->rest = *list;
        *list = pair;
        lgc_pool eden;
        lgc_get_pools(&eden, 1, sizeof eden);
        largest_bytes = eden.now.total_bytes > largest_bytes ? eden.now.total_bytes : largest_bytes;
    }
    return largest_bytes;
}

#define NURSERY_TEST(name, options)                                                                          \
    TEST_BODY(name, "initial-heap=256m,min-nursery=512k" options)                                            \
    UNDER(name, gencon) UNDER(name, balanced) static void name(void)

NURSERY_TEST(a_pause_target_holds_eden_to_what_can_be_copied_in_time, ",pause-target=10ms")
{
    assert_at_most(largest_eden_bytes(), 2560 * KIB);
}

NURSERY_TEST(a_distant_pause_target_lets_eden_grow, ",pause-target=60s")
{
    assert_at_least(largest_eden_bytes(), 6 * MIB);
}
