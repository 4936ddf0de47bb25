/* An entry is made for every reference, and whether its object is marked is asked only when both have been
 * fetched. So one queue hides both misses. */
#include "trace/precise/shade.h"

#include "heap/precise/cards.h"
#include "heap/precise/find.h"
#include "heap/precise/nursery.h"
#include "trace/mark_stack.h"
#include "trace/precise/continuations.h"
#include "trace/precise/fields.h"
#include "trace/precise/handles.h"
#include "trace/precise/queues.h"
#include "trace/precise/references.h"
#include "trace/precise/remembered.h"
#include "trace/precise/roots.h"
#include "trace/precise/snapshot_references.h"

enum {
    TAKEN_ENTRIES = 64,
    /* A power of two. Half is as many misses as a processor can have under way. */
    QUEUE_ENTRIES = 32,
    /* An object's first fields may lie in the line after its header. */
    FETCHED_WORDS = 4,
    SET_ASIDE_ENTRIES = 32,
    COUNTED_TYPES = 16,
};

struct set_aside {
    struct gray_list *list;
    size_t count;
    mark_entry entries[SET_ASIDE_ENTRIES];
};

struct counted_type {
    lgc_type type;
    struct type_count count;
};

struct shader {
    lgc_visitor visitor;
    struct marker *marker;
    bool is_stopped;
    size_t scanned_bytes;
    size_t cards;
    char *last_off_heap;
    struct set_aside waiting;
    struct set_aside references;
    struct counted_type counted[COUNTED_TYPES];
};

/* These two need the lock. */

static void hand_in(struct set_aside *aside)
{
    size_t first = aside->list->count;
    gray_add_all(aside->list, aside->entries, aside->count);
    bool lists = marking.is_of_snapshot && aside->list == &marking.references;
    for (size_t i = 0; lists && first + i < aside->list->count; i++)
        ((struct reference *)entry_address(aside->entries[i]))->link = REFERENCE_LISTED;
    aside->count = 0;
}

static void hand_in_count(struct counted_type *counted)
{
    if (counted->count.objects)
        marking_count(counted->type, counted->count);
    counted->count = (struct type_count){0};
}

static void set_aside(struct set_aside *aside, mark_entry entry)
{
    aside->entries[aside->count++] = entry;
    if (aside->count < SET_ASIDE_ENTRIES)
        return;
    lock_acquire(&marking.lock);
    hand_in(aside);
    lock_release(&marking.lock);
}

static void count(struct shader *shader, const char *object)
{
    struct counted_type *counted = &shader->counted[lgc_type_of(object) % COUNTED_TYPES];
    if (counted->type != lgc_type_of(object) && counted->count.objects) {
        lock_acquire(&marking.lock);
        hand_in_count(counted);
        lock_release(&marking.lock);
    }
    counted->type = lgc_type_of(object);
    counted->count.objects++;
    counted->count.bytes += object_bytes(object);
}

static NOINLINE void spill(struct marker *marker)
{
    lock_acquire(&marking.lock);
    gray_add_all(&marking.ready, marker->stack, (size_t)(marker->top - marker->stack));
    lock_release(&marking.lock);
    marker->top = marker->stack;
}

ALWAYS_INLINE void make_room(struct marker *marker, size_t entries)
{
    if (UNLIKELY(marker->top + entries > marker->stack + MARK_STACK_ENTRIES))
        spill(marker);
}

static void push(struct marker *marker, mark_entry entry)
{
    make_room(marker, 1);
    *marker->top++ = entry;
}

/* A young object would have moved by the time that its entry is taken. */
ALWAYS_INLINE char *tenured_object(struct tagging rules, uintptr_t value)
{
    size_t offset = value_offset(rules, value);
    if (LIKELY(offset < space.bytes))
        return space.generations[offset >> BLOCK_SHIFT] == BLOCK_TENURED ? space.base + offset : NULL;
    return UNLIKELY(offset != SIZE_MAX) ? value_object(value) : NULL;
}

static void push_value(struct marker *marker, uintptr_t value)
{
    char *object = tenured_object(tagging, value);
    if (object)
        push(marker, (uintptr_t)object);
}

static void push_object(char *object, void *shader)
{
    if (object && generation_of(object) == BLOCK_TENURED)
        push(((struct shader *)shader)->marker, (uintptr_t)object);
}

static void push_fields(void *shader, char *field, size_t count, size_t stride_bytes)
{
    for (; count; count--, field += stride_bytes)
        push_value(((struct shader *)shader)->marker, __atomic_load_n((uintptr_t *)field, __ATOMIC_RELAXED));
}

static void visit_slots(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    push_fields(visitor, (char *)slots, count, WORD_BYTES);
}

READS_CONSERVATIVELY static void push_guesses(const char *start, const char *end, void *shader)
{
    for (const uintptr_t *word = (const uintptr_t *)round_up((uintptr_t)start, WORD_BYTES);
         (const char *)(word + 1) <= end; word++) {
        const char *address = (const char *)(*word & tagging.address_bits);
        bool is_young = space_offset(address) < space.bytes && generation_of(address) != BLOCK_TENURED;
        if (space_offset(address) < trace_extent_bytes(true) && !is_young)
            push_object(find_object_around(address, &(size_t){0}), shader);
    }
}

/* What its callback shows only to a tracer. */
static void scan_suspended(struct shader *shader, const struct continuation *continuation)
{
    if (continuation->state != LGC_CONTINUATION_SUSPENDED)
        return;
    push_object((char *)continuation->host, shader);
    if (continuation_is_conservative(continuation) && continuation->stack_pointer)
        push_guesses(continuation->stack_pointer,
                     (char *)continuation->info.stack + continuation->info.stack_bytes, shader);
}

/* A program may take a value from such an object and hide it from the callback with no barrier, as by
 * lowering a length. The snapshot had that value. */
static void scan_hidden(struct shader *shader, char *object)
{
    for (size_t i = 1; i < object_bytes(object) / WORD_BYTES; i++) {
        char *address = value_object(((uintptr_t *)object)[i]);
        if (address && (is_off_heap(address) || !object_is_marked(address)) &&
            find_object_around(address, &(size_t){0}) == address)
            push_object(address, shader);
    }
}

static void scan_reference(struct shader *shader, struct reference *reference)
{
    char *key = value_object(reference->key);
    if (reference_is_held_softly(reference, marking.clears_soft))
        push_value(shader->marker, reference->key);
    else if (key && (generation_of(key) != BLOCK_TENURED || !object_is_marked(key)))
        set_aside(&shader->references, make_entry((uintptr_t)reference, ENTRY_RESCAN));
    else if (header_type(reference->header) == LGC_TYPE_EPHEMERON)
        push_value(shader->marker, __atomic_load_n(&reference->value, __ATOMIC_RELAXED));
}

static void scan_between(void *context, char *object, size_t from, size_t to)
{
    struct shader *shader = context;
    const struct type *type = type_find(lgc_type_of(object));
    if (type_is_reference(type->number)) {
        scan_reference(shader, (struct reference *)object);
    } else if (!type->info.trace) {
        fields_between(object, &type->info, from, to, push_fields, shader);
    } else if (!shader->is_stopped) {
        set_aside(&shader->waiting, make_entry((uintptr_t)object, ENTRY_RESCAN));
    } else {
        type->info.trace(&shader->visitor, object);
        if (type->number == LGC_TYPE_CONTINUATION)
            scan_suspended(shader, (const struct continuation *)object);
        else if (marking.is_of_snapshot)
            scan_hidden(shader, object);
    }
}

static NOINLINE void scan_marked(struct shader *shader, char *object, size_t slice)
{
    const struct type *type = type_find(lgc_type_of(object));
    if (type->keeper && !slice) {
        if (!type->keeper->has_marked_instance)
            push_object(type->keeper->owner, shader);
        type->keeper->has_marked_instance = true;
    }
    size_t bytes = object_bytes(object);
    size_t slice_bytes = type->info.element_field_count ? array_slice_bytes(bytes) : bytes;
    size_t from = slice * slice_bytes;
    if (from + slice_bytes < bytes)
        push(shader->marker, make_entry((uintptr_t)object, slice + 1));
    shader->scanned_bytes += min_size(slice_bytes, bytes - from);
    scan_between(shader, object, from, from + slice_bytes);
}

static NOINLINE void take_coded(struct shader *shader, mark_entry entry)
{
    char *address = (char *)entry_address(entry);
    if (entry_code(entry) == ENTRY_CARD) {
        shader->cards++;
        card_visit_marked(address, &shader->last_off_heap, scan_between, shader);
    } else if (entry_code(entry) == ENTRY_RESCAN) {
        scan_between(shader, address, 0, object_bytes(address));
    } else {
        scan_marked(shader, address, entry_code(entry));
    }
}

/* Until its thread's next safepoint, a new object takes stores that no barrier sees. */
static bool waits_as_new(struct shader *shader, char *object, uint32_t epoch)
{
    if (shader->is_stopped || epoch != space.epoch)
        return false;
    set_aside(&shader->waiting, (uintptr_t)object);
    return true;
}

static NOINLINE bool claim_off_heap(struct shader *shader, char *object)
{
    struct off_heap_object *prefix = off_heap_prefix(object);
    return !object_is_marked(object) && !waits_as_new(shader, object, prefix->epoch) &&
           !__atomic_exchange_n(&prefix->reached, true, __ATOMIC_RELAXED);
}

/* Around a callback, spans are indexed, which races with marking. A snapshot's barrier takes a marked
 * object to have been scanned, so this one stays unmarked. */
ALWAYS_INLINE bool waits_for_one_marker(struct shader *shader, char *object)
{
    if (LIKELY(!type_find(lgc_type_of(object))->info.trace))
        return false;
    if (!object_is_marked(object))
        set_aside(&shader->waiting, (uintptr_t)object);
    return true;
}

/* Two threads may both get true, unless it is exact. */
ALWAYS_INLINE bool claim_unmarked(struct shader *shader, char *object, bool is_exact)
{
    if (UNLIKELY(is_off_heap(object)))
        return claim_off_heap(shader, object);
    uint8_t *mark = mark_of(object);
    unsigned before = __atomic_load_n(mark, __ATOMIC_RELAXED);
    if (before & START_REACHED)
        return false;
    if (!before) {
        struct span *span = span_of(object);
        if (waits_as_new(shader, object, *span_epoch(span)))
            return false;
        if (!span->has_marks)
            span->has_marks = true;
        before = start_mark(object, header_footprint(*header_of(object)));
    }
    if (UNLIKELY(is_exact))
        return !(__atomic_exchange_n(mark, (uint8_t)(before | START_REACHED), __ATOMIC_RELAXED) &
                 START_REACHED);
    __atomic_store_n(mark, (uint8_t)(before | START_REACHED), __ATOMIC_RELAXED);
    return true;
}

ALWAYS_INLINE void take(struct shader *shader, mark_entry entry, struct tagging rules, bool counts)
{
    char *object = (char *)entry;
    if (UNLIKELY(entry_code(entry))) {
        take_coded(shader, entry);
        return;
    }
    if (marking.is_shared && waits_for_one_marker(shader, object))
        return;
    if (!claim_unmarked(shader, object, counts || marking.is_shared))
        return;
    if (UNLIKELY(counts))
        count(shader, object);
    if (UNLIKELY(marking.watches_keys))
        snapshot_references_wake(object);
    uint64_t header = __atomic_load_n(header_of(object), __ATOMIC_RELAXED);
    lgc_type type = header_type(header);
    uint64_t bitmap = types.pages[type / TYPES_PER_PAGE][type % TYPES_PER_PAGE]->bitmap;
    if (UNLIKELY(bitmap & LAYOUT_HAS_MORE || !(header & HEADER_SIZE))) {
        scan_marked(shader, object, 0);
        return;
    }
    shader->scanned_bytes += header & HEADER_SIZE;
    make_room(shader->marker, MOST_BITMAP_FIELDS);
    mark_entry *top = shader->marker->top;
    for (; bitmap; bitmap &= bitmap - 1) {
        uintptr_t value = __atomic_load_n((uintptr_t *)object + __builtin_ctzll(bitmap), __ATOMIC_RELAXED);
        *top = value ? (uintptr_t)tenured_object(rules, value) : 0;
        top += *top != 0;
    }
    shader->marker->top = top;
}

static void drain(struct shader *shader, size_t entries)
{
    struct marker *marker = shader->marker;
    struct tagging rules = tagging;
    bool counts = marking.counts;
    mark_entry queue[QUEUE_ENTRIES];
    size_t first = 0;
    size_t end = 0;
    /* A slice or a card is worth many objects. */
    for (size_t most_bytes = entries * CPU_LINE_BYTES;
         first < entries && shader->scanned_bytes + shader->cards * CARD_BYTES < most_bytes;) {
        /* In bursts, so that the processor walks the page tables for many at once. */
        size_t full = end - first <= QUEUE_ENTRIES / 2 ? first + QUEUE_ENTRIES : end;
        for (; end < full && marker->top > marker->stack; end++) {
            mark_entry entry = queue[end % QUEUE_ENTRIES] = *--marker->top;
            __builtin_prefetch(entry_address(entry));
            __builtin_prefetch(entry_address(entry) + FETCHED_WORDS - 1);
            __builtin_prefetch(mark_of(entry_address(entry)));
        }
        if (first == end)
            break;
        take(shader, queue[first++ % QUEUE_ENTRIES], rules, counts);
    }
    while (first < end)
        push(marker, queue[--end % QUEUE_ENTRIES]);
}

static struct shader make_shader(struct marker *marker, bool is_stopped)
{
    marker->top = marker->stack;
    return (struct shader){.visitor.visit = visit_slots,
                           .marker = marker,
                           .is_stopped = is_stopped,
                           .waiting.list = &marking.waiting,
                           .references.list = &marking.references};
}

static bool begin_step(struct marker *marker, bool is_stopped)
{
    lock_acquire(&marking.lock);
    if (!marking.ready.count && !marking.steps && marking.has_unread_references && !is_stopped) {
        gray_move(&marking.ready, &marking.references);
        __atomic_store_n(&marking.has_unread_references, false, __ATOMIC_RELAXED);
    }
    size_t count = min_size(marking.ready.count, TAKEN_ENTRIES);
    __atomic_store_n(&marking.steps, marking.steps + (count != 0), __ATOMIC_RELAXED);
    __atomic_store_n(&marking.ready.count, marking.ready.count - count, __ATOMIC_RELAXED);
    for (size_t i = 0; i < count; i++)
        *marker->top++ = ((const mark_entry *)marking.ready.entries.data)[marking.ready.count + i];
    lock_release(&marking.lock);
    return count != 0;
}

static void end_step(struct shader *shader, unsigned steps)
{
    struct marker *marker = shader->marker;
    lock_acquire(&marking.lock);
    gray_add_all(&marking.ready, marker->stack, (size_t)(marker->top - marker->stack));
    hand_in(&shader->waiting);
    hand_in(&shader->references);
    for (size_t i = 0; marking.counts && i < COUNTED_TYPES; i++)
        hand_in_count(&shader->counted[i]);
    marking.cleaned_cards += shader->cards;
    __atomic_store_n(&marking.steps, marking.steps - steps, __ATOMIC_RELAXED);
    lock_release(&marking.lock);
    marker->top = marker->stack;
}

size_t shade_step(struct marker *marker, size_t entries, bool is_stopped)
{
    struct shader shader = make_shader(marker, is_stopped);
    if (!begin_step(marker, is_stopped))
        return 0;
    drain(&shader, entries);
    end_step(&shader, 1);
    return shader.scanned_bytes ?: 1;
}

static void scan_survivor(char *object, void *shader)
{
    if (!type_is_reference(lgc_type_of(object)))
        scan_between(shader, object, 0, object_bytes(object));
}

void shade_unguarded_roots(struct marker *marker)
{
    struct shader shader = make_shader(marker, true);
    roots_visit_conservative(push_guesses, &shader);
    roots_visit_values(&shader.visitor);
    end_step(&shader, 0);
}

void shade_roots(struct marker *marker)
{
    shade_unguarded_roots(marker);
    struct shader shader = make_shader(marker, true);
    roots_visit_pins(push_object, &shader);
    handles_visit_all(&shader.visitor);
    queues_visit_queued(push_object, &shader);
    nursery_visit_survivors(scan_survivor, &shader);
    end_step(&shader, 0);
}
