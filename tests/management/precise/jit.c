/* Allocating, storing and polling as generated code would, from the published numbers alone. */
#include "management/precise/runtime.h"

static lgc_jit_info jit;
static atomic_size_t slow_calls;

#define MEMBER(type, name) (*(volatile __typeof__(type) *)((char *)lgc_this_thread() + jit.name##_offset))

static void start_with_barriers(unsigned barriers, const char *options)
{
    offered_barriers = barriers;
    start(options);
    lgc_get_jit_info(&jit, sizeof jit);
}

static void *jit_allocate(lgc_type type, size_t bytes)
{
    char *object = MEMBER(char *, cursor);
    if ((uintptr_t)object + bytes > MEMBER(uintptr_t, limit)) {
        slow_calls++;
        return lgc_alloc_slow(lgc_this_thread(), type, bytes);
    }
    MEMBER(char *, cursor) = object + bytes;
    uint64_t header = (uint64_t)type << jit.type_shift | bytes;
    memset(object, 0, bytes);
    return memcpy(object, &header, sizeof header);
}

static void jit_store(void *object, void **slot, void *value)
{
    if (jit.barrier == LGC_BARRIER_CHECKED && ((lgc_header *)object)->bits & MEMBER(uint64_t, barrier_mask) &&
        *(uint8_t *)(MEMBER(uintptr_t, biased_cards) + ((uintptr_t)slot >> LGC_CARD_SHIFT)) !=
            MEMBER(uint32_t, quiet_card)) {
        slow_calls++;
        lgc_store_slow(lgc_this_thread(), object, slot, value);
        return;
    }
    *slot = value;
    if (jit.barrier == LGC_BARRIER_CARD)
        jit.card_table[((char *)slot - jit.heap_base) >> jit.card_shift] = (uint8_t)jit.dirty_card;
}

static uint64_t barrier_in_use(void)
{
    lgc_get_jit_info(&jit, sizeof jit);
    assert_ptr_equal(jit.heap_base, heap_now().base);
    if (under(OVERLAPPING)) {
        assert_non_null(jit.card_table);
        assert_int_equal(jit.card_shift, LGC_CARD_SHIFT);
        assert_int_equal(jit.card_bytes, (size_t)1 << jit.card_shift);
    } else {
        assert_int_equal((uintptr_t)jit.card_table | jit.card_bytes | jit.card_shift | jit.dirty_card, 0);
    }
    return jit.barrier;
}

TEST_UNDER(ANY_POLICY, barrier_is_one_on_offer_or_none_if_the_policy_needs_none)
{
    assert_int_equal(measured_with("", barrier_in_use),
                     under(OVERLAPPING) ? LGC_BARRIER_CHECKED : LGC_BARRIER_NONE);
    offered_barriers = LGC_BARRIER_CARD;
    if (!under(METRONOME))
        assert_int_equal(measured_with("", barrier_in_use),
                         under(OVERLAPPING) ? LGC_BARRIER_CARD : LGC_BARRIER_NONE);
}

TEST_UNDER(ANY_POLICY, objects_from_the_published_fast_path_are_like_any_other)
{
    start_with_barriers(0, "poison");
    assert_true(jit.has_inline_allocation);
    size_t total_bytes = 0;
    size_t count = 0;
    for (size_t bytes = jit.smallest_bytes; bytes <= jit.largest_inline_bytes; bytes += jit.alignment) {
        struct blob *blob = jit_allocate(blob_type, bytes);
        blob->stamp = bytes;
        if (count++ % 8 == 0 || bytes == jit.largest_inline_bytes)
            keep(blob);
        total_bytes += bytes;
        if (bytes == KIB)
            assert_at_most(slow_calls, count / 4);
    }
    assert_int_equal(own_allocation().total_bytes, total_bytes);
    scavenge();
    collect_for(LGC_CAUSE_DUMP);
    for (size_t i = 0; i < kept.count; i++) {
        assert_int_equal(lgc_type_of(kept.objects[i]), blob_type);
        assert_int_equal(lgc_object_size(kept.objects[i]), kept.objects[i]->stamp);
    }
}

TEST_UNDER(ANY_POLICY, sampling_sees_objects_from_the_published_fast_path)
{
    start_with_barriers(0, "");
    record(EVENT(ALLOCATION_SAMPLED));
    jit_allocate(blob_type, 64);
    lgc_set_sampling_interval(640);
    for (int i = 0; i < 1000; i++)
        jit_allocate(blob_type, 64);
    assert_int_equal(recording.count, 100);
}

/* Fills a small, a large and an off-heap old vector with young objects, at slots a card or more apart. */
static void assert_stores_are_remembered(void)
{
    static const size_t lengths[] = {1000, 20000, 200000};
    enum {
        STORES = 10
    };
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        keep(new_vector(lengths[i]));
    collect();
    for (uint64_t round = 1; round <= 6; round++) {
        for (size_t i = 0; i < COUNT_OF(lengths) * STORES; i++) {
            struct blob *blob = jit_allocate(blob_type, sizeof *blob);
            struct vector *vector = (struct vector *)kept.objects[i / STORES];
            blob->stamp = round * 100 + i;
            jit_store(vector, &vector->slots[lengths[i / STORES] / STORES * (i % STORES)], blob);
        }
        for (uint64_t i = 0; i < round; i++)
            scavenge();
        for (size_t i = 0; i < COUNT_OF(lengths) * STORES; i++) {
            const struct vector *vector = (struct vector *)kept.objects[i / STORES];
            const struct blob *blob = vector->slots[lengths[i / STORES] / STORES * (i % STORES)];
            assert_int_equal(blob->stamp, round * 100 + i);
        }
    }
}

TEST_UNDER(COLLECTING, published_checked_barrier_keeps_young_objects_alive)
{
    start_with_barriers(LGC_BARRIER_CHECKED, "poison,off-heap-from=1m,initial-heap=16m");
    assert_stores_are_remembered();
}

TEST_UNDER(GENERATIONAL, published_card_mark_keeps_young_objects_alive)
{
    start_with_barriers(LGC_BARRIER_CARD, "poison,off-heap-from=1m,initial-heap=16m");
    assert_int_equal(jit.barrier, LGC_BARRIER_CARD);
    assert_stores_are_remembered();
}

TEST_UNDER(GENERATIONAL, checked_barrier_is_right_where_the_card_mark_would_do)
{
    start_with_barriers(LGC_BARRIER_CARD, "poison,off-heap-from=1m,initial-heap=16m");
    jit.barrier = LGC_BARRIER_CHECKED;
    assert_stores_are_remembered();
}

TEST_UNDER(GENERATIONAL, checked_barrier_calls_out_once_for_a_card_and_dirties_it)
{
    start_with_barriers(LGC_BARRIER_CHECKED, "");
    keep(new_node());
    collect();
    struct node *young = new_node();
    struct node *old = (struct node *)kept.objects[0];
    const uint8_t *card = &jit.card_table[((char *)&old->left - jit.heap_base) >> jit.card_shift];
    jit_store(young, &young->left, old);
    assert_int_equal(slow_calls, 0);
    assert_int_not_equal(*card, jit.dirty_card);
    jit_store(old, &old->left, young);
    jit_store(old, &old->left, young);
    assert_int_equal(slow_calls, 1);
    assert_int_equal(*card, jit.dirty_card);
}

static atomic_bool is_polling;
static atomic_bool may_stop;

static void poll_with_a_frame(void)
{
    struct blob *blob = new_blob(SMALL_BYTES);
    const uintptr_t place = (uintptr_t)blob;
    lgc_frame frame = {MEMBER(lgc_frame *, frames), &blob, 1};
    MEMBER(lgc_frame *, frames) = &frame;
    assert_int_equal(MEMBER(uint32_t, poll), 0);
    is_polling = true;
    while (!may_stop) {
        if (MEMBER(uint32_t, poll)) {
            slow_calls++;
            lgc_safepoint_slow(lgc_this_thread());
        }
    }
    MEMBER(lgc_frame *, frames) = frame.previous;
    assert_int_not_equal((uintptr_t)blob, place);
    assert_intact(blob);
}

TEST_UNDER(COLLECTING, published_poll_stops_a_loop_and_its_frame_is_updated)
{
    start_with_barriers(0, "poison,compact=always");
    struct peer *peer = peer_start();
    peer_begin(peer, poll_with_a_frame);
    while (!is_polling)
        give_way();
    scavenge();
    may_stop = true;
    peer_await(peer);
    assert_in_range(slow_calls, 1, 2);
    peer_end(peer);
}
