/* Threads that pass objects to each other while collections run. */
#include "support/test.h"
#include "support/worker.h"

#include <stdatomic.h>

enum {
    THREADS = 4,
    SLOTS = 64,
    STEPS = 40000,
    STEPS_PER_COLLECTION = 1000
};

/* Its size in the first word, then bytes that follow from the size. */
static size_t *new_parcel(size_t number)
{
    static void *(*const allocators[])(size_t) = {GC_malloc, GC_malloc_atomic, GC_malloc_uncollectable};
    size_t bytes = sizeof(size_t) + number * 37 % (number % 101 ? 300 : 50000);
    size_t *parcel =
        memset(allocators[number % COUNT_OF(allocators)](bytes), (int)(bytes % 100) + 128, bytes);
    *parcel = bytes;
    return parcel;
}

static void assert_parcel_intact(const size_t *parcel)
{
    assert_in_range(*parcel, sizeof(size_t), GC_size(parcel));
    assert_filled(parcel + 1, (int)(*parcel % 100) + 128, *parcel - sizeof(size_t));
}

static _Atomic(size_t *) mailboxes[SLOTS];

static void *exchange_and_free(void *thread)
{
    for (size_t step = 0; step < STEPS; step++) {
        size_t number = step * THREADS + (uintptr_t)thread;
        size_t *received = atomic_exchange(&mailboxes[step * 7 % SLOTS], new_parcel(number));
        if (step % STEPS_PER_COLLECTION == 0)
            GC_gcollect();
        if (!received)
            continue;
        assert_parcel_intact(received);
        if (step % 2 || GC_get_kind_and_size(received, NULL) > GC_I_NORMAL)
            GC_free(received);
    }
    return NULL;
}

TEST(threads_can_free_each_others_objects)
{
    run_threads(THREADS, exchange_and_free);
}

/* A weak table as Guile keeps one: entries are read under the lock, and the number of the collection says
 * when some may have gone. */
struct weak_entry {
    GC_hidden_pointer link;
    GC_word set_at;
};

static struct weak_entry tables[THREADS][SLOTS];
static atomic_size_t revived;
static atomic_size_t lost;

static void *look_up(void *argument)
{
    struct weak_entry *entry = argument;
    if (entry->link)
        return GC_REVEAL_POINTER(entry->link);
    assert_int_not_equal(GC_get_gc_no(), entry->set_at);
    return NULL;
}

static void *note_collection(void *argument)
{
    ((struct weak_entry *)argument)->set_at = GC_get_gc_no();
    return NULL;
}

static void *use_weak_table(void *thread)
{
    for (size_t step = 0; step < STEPS; step++) {
        struct weak_entry *entry = &tables[(uintptr_t)thread][step % SLOTS];
        struct list *list = GC_call_with_alloc_lock(look_up, entry);
        if (list) {
            revived++;
        } else {
            lost++;
            list = list_new(256);
            entry->link = GC_HIDE_POINTER(list);
            assert_int_equal(GC_general_register_disappearing_link((void **)&entry->link, list), GC_SUCCESS);
            GC_call_with_alloc_lock(note_collection, entry);
        }
        make_garbage(256);
        if (step % STEPS_PER_COLLECTION == 0)
            GC_gcollect();
        assert_list_intact(list, 256);
    }
    return NULL;
}

TEST(an_object_taken_from_a_link_under_the_lock_is_alive)
{
    run_threads(THREADS, use_weak_table);
    assert_at_least(revived, 1);
    assert_at_least(lost, 2 * THREADS * SLOTS);
}

static atomic_size_t finalized;

static void check_and_count(void *list, void *data)
{
    (void)data;
    assert_list_intact(list, 128);
    finalized++;
}

static void *drop_finalizable_lists(void *unused)
{
    for (size_t step = 0; step < STEPS / 4; step++) {
        GC_register_finalizer(list_new(128), check_and_count, NULL, NULL, NULL);
        if (step % STEPS_PER_COLLECTION == 0)
            GC_gcollect();
    }
    return unused;
}

TEST(threads_share_the_running_of_finalizers_and_run_none_twice)
{
    const size_t registered = THREADS * STEPS / 4;
    run_threads(THREADS, drop_finalizable_lists);
    collect();
    GC_invoke_finalizers();
    assert_in_range(finalized, registered - BATCH, registered);
}
