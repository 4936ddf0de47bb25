#include "trace/precise/roots.h"

#include "heap/precise/find.h"
#include "os/fake_stack.h"
#include "os/output.h"
#include "trace/address_map.h"
#include "trace/precise/continuations.h"

#include <stdlib.h>
#include <string.h>

/* Walking headers is this many times as fast as scanning the objects. */
enum {
    WALK_WORK_DIVISOR = 4
};

enum {
    SLICE_PINS = 256
};

/* Guarded by the lock, which is never held at a safepoint. A pin's tag counts. */
static struct {
    struct lock lock;
    lgc_roots *registered;
    struct address_map pins;
    size_t unsliced_pins;
} all = {.pins = {.entry_bytes = sizeof(struct map_entry)}};

lgc_roots *roots_add(const char *name, lgc_roots description)
{
    lgc_roots *roots = malloc(sizeof *roots + strlen(name) + 1);
    if (!roots)
        return NULL;
    *roots = description;
    roots->name = memcpy(roots + 1, name, strlen(name) + 1);
    lock_acquire(&all.lock);
    roots->next = all.registered;
    roots->link = &all.registered;
    if (roots->next)
        roots->next->link = &roots->next;
    all.registered = roots;
    lock_release(&all.lock);
    return roots;
}

void roots_remove(lgc_roots *roots)
{
    lock_acquire(&all.lock);
    *roots->link = roots->next;
    if (roots->next)
        roots->next->link = roots->link;
    lock_release(&all.lock);
    free(roots);
}

bool roots_pin(char *object)
{
    lock_acquire(&all.lock);
    struct map_entry *pin = address_map_find(&all.pins, object);
    uint32_t count = pin ? pin->tag : 0;
    if (!pin)
        pin = address_map_add(&all.pins, object);
    bool is_pinned = pin && count < UINT32_MAX;
    if (is_pinned)
        pin->tag = count + 1;
    lock_release(&all.lock);
    return is_pinned;
}

bool roots_unpin(char *object)
{
    lock_acquire(&all.lock);
    struct map_entry *pin = address_map_find(&all.pins, object);
    if (pin && !--pin->tag)
        address_map_remove(&all.pins, object);
    lock_release(&all.lock);
    return pin != NULL;
}

READS_CONSERVATIVELY size_t roots_scan_conservatively(struct tracer *leader, const void *start,
                                                      const void *end,
                                                      void (*found)(struct tracer *leader, char *object))
{
    size_t walked_bytes = 0;
    size_t heap_bytes = trace_extent_bytes(trace.is_global);
    for (const uintptr_t *word = (const uintptr_t *)round_up((uintptr_t)start, WORD_BYTES);
         (const void *)(word + 1) <= end; word++) {
        const char *address = (const char *)(*word & tagging.address_bits);
        if (space_offset(address) >= heap_bytes ||
            (!trace.is_global && generation_of(address) != BLOCK_CONDEMNED))
            continue;
        char *object = find_object_around(address, &walked_bytes);
        if (object)
            found(leader, object);
    }
    return excess((uintptr_t)end, (uintptr_t)start) + walked_bytes / WALK_WORK_DIVISOR;
}

void roots_visit_stack(const struct precise_thread *thread, const char *start, const char *end,
                       range_visitor visit, void *context)
{
    visit(start, end, context);
    os_visit_fake_frames(thread->mutator.fake_stack, start, end, visit, context);
}

static void visit_stacks(struct precise_thread *thread, range_visitor visit, void *context)
{
    struct os_thread *own = &thread->mutator.thread;
    const char *pointer = thread->mutator.position.pointer;
    const char *own_pointer = thread->host ? thread->own_stack_pointer : pointer;
    bool scans_host = continuation_is_conservative(thread->host);
    if ((scans_host && !continuation_stack_contains(thread->host, pointer)) ||
        (thread->is_conservative && !os_stack_contains(own, own_pointer)))
        os_fatal("thread %d has left a conservative stack without the jump of lgc_continuation_switch",
                 own->id);
    if (scans_host)
        roots_visit_stack(thread, pointer, (char *)thread->host->info.stack + thread->host->info.stack_bytes,
                          visit, context);
    if (thread->is_conservative)
        roots_visit_stack(thread, own_pointer, own->stack_high, visit, context);
}

void roots_visit_conservative(range_visitor visit, void *context)
{
    for (lgc_roots *roots = all.registered; roots; roots = roots->next)
        if (roots->is_conservative)
            visit(roots->start, (char *)roots->start + roots->bytes, context);
    FOR_EACH_THREAD (thread)
        visit_stacks(thread, visit, context);
}

static void trace_range(const char *start, const char *end, void *context)
{
    struct tracer *leader = context;
    leader->marker->root_bytes += roots_scan_conservatively(leader, start, end, tracer_reach_in_place);
}

size_t roots_trace_immovable(struct tracer *leader)
{
    for (uint32_t i = 0; i < all.pins.count; i++)
        tracer_reach_in_place(leader, ((struct map_entry *)all.pins.entries.data)[i].key);
    roots_visit_conservative(trace_range, leader);
    return address_map_bytes(&all.pins);
}

static void visit_continuation_data(const lgc_continuation_info *info, lgc_visitor *visitor)
{
    visitor->root_name = "a running continuation";
    if (info && info->trace)
        info->trace(visitor, info->data);
}

void roots_visit_thread(struct precise_thread *thread, lgc_visitor *visitor)
{
    frames_visit(thread->mutator.inlined.frames, visitor);
    frames_visit(thread->own_frames, visitor);
    visit_continuation_data(thread->running ? &thread->running->info : NULL, visitor);
    visit_continuation_data(thread->unborn, visitor);
}

const lgc_roots *roots_first_registered(void)
{
    return all.registered;
}

bool roots_are_unmapped(const lgc_roots *roots)
{
    const char *end = (const char *)roots->start + roots->bytes;
    return !roots->trace && roots->bytes && os_readable_end(roots->start, end) != end;
}

bool roots_are_on_own_stack(const lgc_roots *roots)
{
    if (current_mutator)
        return os_stack_contains(&current_mutator->thread, roots->start);
    const char *start, *end;
    os_mapping_around(__builtin_frame_address(0), &start, &end);
    return start <= (const char *)roots->start && (const char *)roots->start < end;
}

bool roots_may_be_lost(void)
{
    if (!lock_try(&all.lock))
        return true;
    const lgc_roots *roots = all.registered;
    while (roots && !roots_are_unmapped(roots) && (roots->is_conservative || !roots_are_on_own_stack(roots)))
        roots = roots->next;
    lock_release(&all.lock);
    return roots != NULL;
}

void roots_visit_pins(void (*visit)(char *object, void *context), void *context)
{
    for (uint32_t i = 0; i < all.pins.count; i++)
        visit(((struct map_entry *)all.pins.entries.data)[i].key, context);
}

void roots_begin_pin_slices(void)
{
    all.unsliced_pins = all.pins.count;
}

/* From the last, since a removal moves that one down. */
bool roots_visit_pin_slice(void (*visit)(char *object, void *context), void *context)
{
    all.unsliced_pins = min_size(all.unsliced_pins, all.pins.count);
    size_t count = min_size(all.unsliced_pins, SLICE_PINS);
    for (size_t i = 0; i < count; i++)
        visit(((struct map_entry *)all.pins.entries.data)[--all.unsliced_pins].key, context);
    return count != 0;
}

void roots_visit_values(lgc_visitor *visitor)
{
    FOR_EACH_THREAD (thread)
        roots_visit_thread(thread, visitor);
    for (lgc_roots *roots = all.registered; roots; roots = roots->next) {
        visitor->root_name = roots->name;
        if (roots->trace)
            roots->trace(visitor, roots->start);
        else if (!roots->is_conservative)
            visitor->visit(visitor, roots->start, roots->bytes / WORD_BYTES);
    }
}

void roots_trace_threads(struct tracer *leader)
{
    FOR_EACH_THREAD (thread) {
        if (thread->newborn)
            thread->newborn = tracer_reach(leader, thread->newborn);
        if (thread->running)
            thread->running = (struct continuation *)tracer_reach(leader, (char *)thread->running);
        if (thread->host)
            thread->host = (struct continuation *)tracer_reach(leader, (char *)thread->host);
    }
}
