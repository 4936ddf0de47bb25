#include "trace/precise/thread.h"

#include "heap/precise/cards.h"
#include "os/output.h"
#include "trace/precise/snapshot.h"

struct source *birth_source = &tenured_source;

/* No card has this value, so every store to an object that the mask selects is seen. */
enum {
    NO_QUIET_CARD = UINT8_MAX + 1
};

bool barrier_sees_all;

void thread_set_barrier(struct precise_thread *thread)
{
    lgc_thread *inlined = &thread->mutator.inlined;
    bool sees_all = barrier_sees_all || snapshot.is_logging;
    inlined->barrier_mask = sees_all                    ? UINT64_MAX
                            : card_rules.are_kept       ? HEADER_OLD
                            : card_rules.are_for_marker ? UINT64_MAX
                                                        : 0;
    inlined->quiet_card = sees_all ? NO_QUIET_CARD : CARD_DIRTY;
    inlined->biased_cards = (uintptr_t)space.cards - ((uintptr_t)space.base >> CARD_SHIFT);
}

void thread_report_allocation(struct precise_thread *thread)
{
    size_t bytes = excess(thread->mutator.allocator.own_bytes, thread->reported_bytes);
    thread->reported_bytes += bytes;
    heap_lock();
    heap_count_allocation(bytes);
    heap_unlock();
}

void thread_retire_buffers(struct precise_thread *thread)
{
    thread_close_inline_path(thread);
    thread_report_allocation(thread);
    bumper_retire(&thread->bumper, birth_source);
    bumper_retire(&thread->tenured_bumper, &tenured_source);
    snapshot_hand_in(thread);
}

void threads_retire_buffers(void)
{
    FOR_EACH_THREAD (thread)
        thread_retire_buffers(thread);
}

bool threads_forbid_moving(void)
{
    FOR_EACH_THREAD (thread)
        if (__atomic_load_n(&thread->critical_depth, __ATOMIC_RELAXED))
            return true;
    return false;
}

void frames_visit(lgc_frame *frames, lgc_visitor *visitor)
{
    /* A frame that is pushed again without having been popped makes a loop, which Brent's method finds. */
    const lgc_frame *milestone = NULL;
    size_t count = 0;
    visitor->root_name = "a frame";
    for (lgc_frame *frame = frames; frame; frame = frame->previous) {
        if (UNLIKELY(frame == milestone))
            os_fatal("the frame at %p was never popped; call lgc_frame_pop before its function returns",
                     (void *)frame);
        count++;
        milestone = count & (count - 1) ? milestone : frame;
        visitor->visit(visitor, frame->slots, frame->count);
    }
}
