#include "trace/precise/thread.h"

#include "os/output.h"
#include "trace/precise/tracer.h"

struct source *birth_source = &tenured_source;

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
