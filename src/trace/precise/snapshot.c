#include "trace/precise/snapshot.h"

#include "heap/precise/find.h"
#include "os/memory.h"
#include "trace/precise/continuations.h"
#include "trace/precise/fields.h"
#include "trace/precise/handles.h"
#include "trace/precise/queues.h"
#include "trace/precise/roots.h"
#include "trace/precise/shade.h"

/* Unmapping this much takes some tens of microseconds. */
#define RELEASED_BYTES (512 * KIB)

enum {
    /* Each may need a walk through its span. */
    SLICE_GUESSES = 4,
};

/* A table has these for each granule of the snapshot, so a program that stores for ever fills no log. */
enum flag {
    FLAG_LOGGED,
    FLAG_CONTENTS_LOGGED,
    FLAG_COUNT,
};

struct snapshot snapshot;

static struct {
    size_t space_bytes; /* what lies beyond is new */
    size_t off_heap_bytes;
    uint8_t *flags;
    size_t flag_bytes;
    struct lock contents_lock; /* never held at a safepoint */
    struct gray_list guesses;  /* addresses that may lie in an object; guarded by marking.lock */
    atomic_size_t new_bytes;
} taken;

/* The number of the flag's bit, or SIZE_MAX for a new object. An off-heap one starts in its first huge page.
 */
static size_t flag_number(const char *object, enum flag flag)
{
    size_t offset = is_off_heap(object) ? (size_t)(object - space.off_heap_base) : space_offset(object);
    if (offset >= (is_off_heap(object) ? taken.off_heap_bytes : taken.space_bytes))
        return SIZE_MAX;
    size_t place = is_off_heap(object) ? taken.space_bytes / GRANULE_BYTES + offset / OS_HUGE_PAGE_BYTES
                                       : offset / GRANULE_BYTES;
    return place * FLAG_COUNT + flag;
}

static bool flag_is_clear(size_t number)
{
    return number != SIZE_MAX &&
           !(__atomic_load_n(&taken.flags[number / 8], __ATOMIC_ACQUIRE) >> number % 8 & 1);
}

static void flag_set(size_t number)
{
    __atomic_fetch_or(&taken.flags[number / 8], 1 << number % 8, __ATOMIC_RELEASE);
}

static bool claim_for_log(const char *object)
{
    size_t number = flag_number(object, FLAG_LOGGED);
    if (object_is_marked(object) || !flag_is_clear(number))
        return false;
    flag_set(number);
    return true;
}

void snapshot_hand_in(struct precise_thread *thread)
{
    if (!thread->logged_count)
        return;
    lock_acquire(&marking.lock);
    gray_add_all(&marking.ready, thread->logged, thread->logged_count);
    lock_release(&marking.lock);
    thread->logged_count = 0;
}

void snapshot_log_object(char *object)
{
    if (!object || !claim_for_log(object))
        return;
    struct precise_thread *self = precise_self();
    self->logged[self->logged_count++] = (uintptr_t)object;
    if (self->logged_count == MOST_LOGGED)
        snapshot_hand_in(self);
}

void snapshot_log(uintptr_t value)
{
    snapshot_log_object(value_object(value));
}

static void add_guess(const char *address)
{
    lock_acquire(&marking.lock);
    gray_add_alone(&taken.guesses, (uintptr_t)address);
    lock_release(&marking.lock);
}

/* A word that a callback may or may not visit: it can be stale, or no value at all. */
static void log_doubtful(uintptr_t word)
{
    char *address = value_object(word);
    if (address && is_off_heap(address)) {
        heap_lock();
        char *object = off_heap_object_around(address);
        heap_unlock();
        snapshot_log_object(object);
    } else if (address && claim_for_log(address)) {
        /* The flag speaks for an object at either word. */
        add_guess(address);
        add_guess((char *)((uintptr_t)address ^ WORD_BYTES));
    }
}

void snapshot_log_slots(const char *object, const uintptr_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uintptr_t word = __atomic_load_n(&slots[i], __ATOMIC_RELAXED);
        if (word)
            type_find(lgc_type_of(object))->info.trace ? log_doubtful(word) : snapshot_log(word);
    }
}

static void log_fields(void *unused, char *field, size_t count, size_t stride_bytes)
{
    (void)unused;
    for (; count; count--, field += stride_bytes)
        snapshot_log(__atomic_load_n((uintptr_t *)field, __ATOMIC_RELAXED));
}

/* The thread is at no safepoint, so it may have raised a length over a slot that it has yet to set. */
static void log_visited(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    (void)visitor;
    for (size_t i = 0; i < count; i++)
        log_doubtful(__atomic_load_n(&slots[i], __ATOMIC_RELAXED));
}

static void log_suspended(const struct continuation *continuation)
{
    if (continuation->state != LGC_CONTINUATION_SUSPENDED)
        return;
    snapshot_log_object((char *)continuation->host);
    if (!continuation_is_conservative(continuation) || !continuation->stack_pointer)
        return;
    const char *end = (char *)continuation->info.stack + continuation->info.stack_bytes;
    for (const uintptr_t *word =
             (const uintptr_t *)round_up((uintptr_t)continuation->stack_pointer, WORD_BYTES);
         (const char *)(word + 1) <= end; word++) {
        const char *address = (const char *)(*word & tagging.address_bits);
        if (space_offset(address) < trace_extent_bytes(true))
            add_guess(address);
    }
}

/* What it had was among the snapshot's roots, or has been logged before it was resumed. */
static bool is_running_continuation(const char *object)
{
    const struct continuation *continuation = (const struct continuation *)object;
    return lgc_type_of(object) == LGC_TYPE_CONTINUATION &&
           __atomic_load_n(&continuation->state, __ATOMIC_ACQUIRE) == LGC_CONTINUATION_RUNNING;
}

static void log_contents(char *object, const struct type *type)
{
    if (!type->info.trace) {
        fields_between(object, &type->info, 0, object_bytes(object), log_fields, NULL);
        return;
    }
    type->info.trace(&(lgc_visitor){.visit = log_visited}, object);
    if (type->number == LGC_TYPE_CONTINUATION)
        log_suspended((const struct continuation *)object);
    else
        snapshot_log_slots(object, (uintptr_t *)object + 1, object_bytes(object) / WORD_BYTES - 1);
}

/* The marker scans an object when it marks it, unless that takes slices. */
static bool is_done_with(char *object, const struct type *type)
{
    if (!(*header_of(object) & HEADER_SIZE) && large_object_epoch(object) == space.epoch)
        return true;
    return object_is_marked(object) &&
           (!type->info.element_field_count || object_bytes(object) <= SMALLEST_SLICE_BYTES);
}

void snapshot_log_contents(char *object)
{
    const struct type *type = type_find(lgc_type_of(object));
    size_t number = flag_number(object, FLAG_CONTENTS_LOGGED);
    if (is_done_with(object, type) || !flag_is_clear(number))
        return;
    /* Another thread that wants to change it waits here, so a callback finds it at rest. */
    lock_acquire(&taken.contents_lock);
    if (flag_is_clear(number) && !is_running_continuation(object))
        log_contents(object, type);
    flag_set(number);
    lock_release(&taken.contents_lock);
}

static void count_new(const char *start, const char *end)
{
    lock_acquire(&marking.lock);
    for (const char *object = start; object < end; object += object_bytes(object))
        marking_count(lgc_type_of(object), (struct type_count){1, object_bytes(object)});
    lock_release(&marking.lock);
}

static void note_new(const char *start, const char *end)
{
    atomic_fetch_add_explicit(&taken.new_bytes, (size_t)(end - start), memory_order_relaxed);
    if (UNLIKELY(marking.counts))
        count_new(start, end);
}

static void mark_new(char *start, char *end)
{
    __atomic_store_n(&span_of(start)->has_marks, true, __ATOMIC_RELAXED);
    for (char *object = start; object < end;) {
        size_t bytes = __atomic_load_n(header_of(object), __ATOMIC_RELAXED) & HEADER_SIZE;
        __atomic_store_n(mark_of(object), START_REACHED | start_mark(object, bytes), __ATOMIC_RELAXED);
        object += bytes;
    }
    note_new(start, end);
}

void snapshot_note_large(char *object)
{
    if (is_off_heap(object))
        off_heap_prefix(object)->reached = true;
    else
        *mark_of(object) = START_REACHED;
    note_new(object, object + object_bytes(object));
}

void snapshot_reach(char *object, void *unused)
{
    (void)unused;
    if (object)
        gray_add_alone(&marking.ready, (uintptr_t)object);
}

static void reach_visited(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        snapshot_reach(value_object(slots[i]), visitor);
}

static void set_logging(bool is_logging)
{
    snapshot.is_logging = is_logging;
    FOR_EACH_THREAD (thread)
        thread_set_barrier(thread);
}

bool snapshot_take(struct marker *marker, bool clears_soft)
{
    taken.space_bytes = space.bytes;
    taken.off_heap_bytes = off_heap_objects ? (size_t)(space.off_heap_top - space.off_heap_base) : 0;
    size_t places = taken.space_bytes / GRANULE_BYTES + taken.off_heap_bytes / OS_HUGE_PAGE_BYTES + 1;
    size_t flag_bytes = round_up(places * FLAG_COUNT / 8 + 1, OS_PAGE_BYTES);
    taken.flags = os_map(flag_bytes);
    if (!taken.flags)
        return false;
    taken.flag_bytes = flag_bytes;
    space.epoch++;
    /* A halted cycle may compact, which traces again. */
    trace.clears_soft = marking.clears_soft = clears_soft;
    marking.counts = trace.counts;
    marking.is_of_snapshot = snapshot.is_open = true;
    bump_watcher = mark_new;
    set_logging(true);
    handles_begin_slices();
    roots_begin_pin_slices();
    queues_begin_slices();
    shade_unguarded_roots(marker);
    FOR_EACH_THREAD (thread) {
        snapshot_reach(thread->newborn, NULL);
        snapshot_reach((char *)thread->running, NULL);
        snapshot_reach((char *)thread->host, NULL);
        /* Its stack is in use, though it may be suspended. */
        if (thread->host)
            snapshot_log_contents((char *)thread->host);
    }
    snapshot_hand_in(precise_self());
    return true;
}

static bool reach_guesses(void)
{
    size_t count = min_size(taken.guesses.count, SLICE_GUESSES);
    for (size_t i = 0; i < count; i++) {
        const char *address = ((char **)taken.guesses.entries.data)[--taken.guesses.count];
        snapshot_reach(find_object_around(address, &(size_t){0}), NULL);
    }
    return count != 0;
}

bool snapshot_reach_slice(void)
{
    return reach_guesses() || handles_visit_slice(&(lgc_visitor){.visit = reach_visited}) ||
           roots_visit_pin_slice(snapshot_reach, NULL) || queues_visit_queued_slice(snapshot_reach, NULL);
}

void snapshot_stop_logging(void)
{
    set_logging(false);
    gray_clear(&taken.guesses);
}

bool snapshot_release_slice(void)
{
    size_t bytes = min_size(taken.flag_bytes, RELEASED_BYTES);
    taken.flag_bytes -= bytes;
    if (bytes)
        os_unmap(taken.flags + taken.flag_bytes, bytes);
    return bytes != 0;
}

size_t snapshot_close(void)
{
    snapshot_stop_logging();
    while (snapshot_release_slice())
        continue;
    bump_watcher = NULL;
    marking.is_of_snapshot = snapshot.is_open = false;
    return atomic_exchange(&taken.new_bytes, 0);
}
