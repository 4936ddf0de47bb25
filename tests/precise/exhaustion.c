/* Running out of memory. */
#include "test.h"

static lgc_event last_failure;
static size_t failure_count;

static void note_failure(const lgc_event *event, void *data)
{
    (void)data;
    last_failure = *event;
    failure_count++;
}

static void watch_failures(void)
{
    assert_non_null(lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_OUT_OF_MEMORY), note_failure, NULL));
}

static size_t fill_heap(struct pair **list)
{
    size_t count = 0;
    while (push(list, count))
        count++;
    assert_list(*list, count);
    return count * sizeof(struct pair);
}

POLICY_TEST(a_full_heap_gives_null_and_tells_the_hook, "max-heap=16m")
{
    watch_failures();
    assert_in_range(fill_heap(keep(NULL)), 14 * MIB, 16 * MIB);
    assert_int_equal(failure_count, 1);
    assert_int_equal(last_failure.type, pair_type);
    assert_int_equal(last_failure.bytes, sizeof(struct pair));
    assert_at_most(heap_now().usage.total_bytes, 16 * MIB);
}

COLLECTING_TEST(a_heap_that_was_full_serves_any_size_again, "max-heap=16m,poison")
{
    struct pair **list = keep(NULL);
    for (size_t bytes = 3 * MIB; bytes <= 12 * MIB; bytes *= 2) {
        assert_at_least(fill_heap(list), 14 * MIB);
        assert_null(lgc_alloc(thread, bytes_type, bytes));
        *list = NULL;
        new_bytes(bytes);
    }
}

COLLECTING_TEST(references_cannot_be_made_in_a_full_heap, "max-heap=8m,excessive-ratio=100")
{
    enum {
        MOST = 20000
    };
    struct vector **references = keep(new_vector(MOST));
    struct pair **list = keep(NULL);
    size_t bytes = fill_heap(list), count = 0;
    for (void *reference; count < MOST && (reference = lgc_ephemeron_new(thread, *list, *list)); count++)
        set_item(references, count, reference);
    assert_at_most(count, MOST - 1);
    assert_list(*list, bytes / sizeof(struct pair));
}

POLICY_TEST(a_huge_request_fails_and_harms_nothing, "max-heap=64m")
{
    static const size_t sizes[] = {64 * MIB + 1,     4 * GIB + 32, (size_t)1 << 47, SIZE_MAX / 2,
                                   SIZE_MAX - 65536, SIZE_MAX - 7, SIZE_MAX};
    watch_failures();
    struct pair **list = keep_list(1000);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_null(lgc_alloc(thread, bytes_type, sizes[i]));
        assert_int_equal(failure_count, i + 1);
    }
    assert_list(*list, 1000);
    new_bytes(32 * MIB);
}

static void exhaust_address_space(const char *options)
{
    limit_address_space(96 * MIB);
    start_runtime(options);
    struct pair **list = keep(NULL);
    assert_at_least(fill_heap(list), 24 * MIB);
    *list = NULL;
    new_bytes(10 * MIB);
    assert_at_least(fill_heap(list), 24 * MIB);
}

COLD_TEST(a_limit_on_address_space_gives_null_under_gencon)
{
    exhaust_address_space("policy=gencon");
}

COLD_TEST(a_limit_on_address_space_gives_null_under_optthruput)
{
    exhaust_address_space("policy=optthruput");
}

COLLECTING_TEST(tables_that_cannot_grow_give_null_and_collections_go_on, "max-heap=32m")
{
    struct pair **list = keep_list(200000);
    lgc_queue *queue = lgc_queue_new(thread);
    limit_address_space(MIB);
    while (lgc_handle_new(thread, *list))
        continue;
    while (lgc_queue_register(thread, queue, *list))
        continue;
    collect_both_ways();
    assert_true(lgc_collect(LGC_CAUSE_AGGRESSIVE));
    assert_list(*list, 200000);
}

COLLECTING_TEST(soft_references_are_cleared_before_an_allocation_fails, "max-heap=16m")
{
    enum {
        COUNT = 10000
    };
    struct vector **cache = keep(new_vector(COUNT));
    for (size_t i = 0; i < COUNT; i++)
        set_item(cache, i, lgc_soft_new(thread, new_bytes(KIB)));
    assert_at_least(fill_heap(keep(NULL)), 13 * MIB);
    for (size_t i = 0; i < COUNT; i++)
        assert_null(lgc_reference_get(thread, (*cache)->items[i]));
}

COLLECTING_TEST(a_cache_of_soft_references_never_fills_the_heap, "max-heap=16m")
{
    enum {
        COUNT = 2000
    };
    struct vector **cache = keep(new_vector(COUNT));
    for (size_t i = 0; i < COUNT; i++) {
        void *soft = lgc_soft_new(thread, new_bytes(i % 2 ? 10 * KIB : 50 * KIB));
        assert_non_null(soft);
        set_item(cache, i, soft);
    }
}

/* Fills the heap and drops three pairs of every four, so that no gap is larger than three pairs. */
static struct pair **fragment_heap(void)
{
    struct pair **list = keep(NULL);
    size_t count = fill_heap(list) / sizeof(struct pair), number = (count + 3) / 4;
    for (struct pair *pair = *list; pair; pair = pair->rest) {
        struct pair *next = pair->rest;
        for (int i = 0; i < 3 && next; i++)
            next = next->rest;
        lgc_store(thread, pair, &pair->rest, next);
        pair->number = --number;
    }
    return list;
}

static void assert_room_among_fragments(size_t object_bytes)
{
    struct vector **objects = keep(new_vector(10 * MIB / object_bytes));
    struct pair **list = fragment_heap();
    size_t count = (*list)->number + 1;
    for (size_t i = 0; i < (*objects)->length; i++)
        set_item(objects, i, new_bytes(object_bytes));
    assert_list(*list, count);
    *list = NULL;
    *objects = NULL;
}

COLLECTING_TEST(compaction_makes_room_in_a_fragmented_heap, "max-heap=16m,poison")
{
    assert_room_among_fragments(KIB);
    assert_room_among_fragments(128 * KIB);
    assert_room_among_fragments(5 * MIB);
    assert_room_among_fragments(10 * MIB);
}

COLLECTING_TEST(without_compaction_a_fragmented_heap_has_no_room, "max-heap=16m,compact=never")
{
    fragment_heap();
    assert_null(lgc_alloc(thread, bytes_type, 5 * MIB));
}

/* Few survive in each part of the heap, so the room for a large object has to be made in one piece. */
COLLECTING_TEST(scattered_survivors_make_way_for_a_large_object, "max-heap=16m")
{
    enum {
        COUNT = 1400
    };
    struct vector **objects = keep(new_vector(COUNT));
    for (size_t i = 0; i < COUNT; i++)
        set_item(objects, i, new_bytes(8000));
    collect();
    for (size_t i = 0; i < COUNT; i++)
        if (i / 32 % 2)
            set_item(objects, i, NULL);
    new_bytes(7 * MIB);
}

static void fill_and_drop(void *unused)
{
    (void)unused;
    struct pair *list = NULL;
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &list, 1);
    for (int i = 0; i < 2; i++) {
        fill_heap(&list);
        list = NULL;
    }
    lgc_frame_pop(thread, &frame);
}

static void run_four(void (*body)(void *))
{
    pthread_t others[4];
    for (size_t i = 0; i < COUNT_OF(others); i++)
        others[i] = spawn(body, NULL);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        join(others[i]);
}

COLLECTING_TEST(several_threads_may_run_out_at_once, "max-heap=8m,poison,gc-threads=2")
{
    run_four(fill_and_drop);
    assert_at_least(fill_heap(keep(NULL)), 6 * MIB);
}

static void churn(void *unused)
{
    (void)unused;
    for (int i = 0; i < 100; i++) {
        make_garbage(256 * KIB);
        new_bytes(256 * KIB);
    }
}

COLLECTING_TEST(no_thread_fails_because_others_took_what_its_collection_freed, "max-heap=8m")
{
    keep_list(4 * MIB / sizeof(struct pair));
    run_four(churn);
}
