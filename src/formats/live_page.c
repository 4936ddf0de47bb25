#include "formats/live_page.h"

#include "os/compiler.h"
#include "os/shared_memory.h"

#include <stdarg.h>
#include <stdio.h>

void live_page_write_figures(struct live_page *page, const struct live_figures *figures)
{
    unsigned sequence = atomic_load_explicit(&page->sequence, memory_order_relaxed) | 1;
    atomic_store_explicit(&page->sequence, sequence, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    page->figures = *figures;
    atomic_store_explicit(&page->sequence, sequence + 1, memory_order_release);
}

void live_figures_count_pause(struct live_figures *figures, struct live_collector *collector,
                              uint64_t pause_ns)
{
    unsigned bucket = 0;
    while (pause_ns > live_bucket_end_ns(bucket))
        bucket++;
    figures->last_pause_ns = pause_ns;
    collector->pauses[bucket]++;
    collector->total_pause_ns += pause_ns;
    collector->longest_pause_ns = max_size(collector->longest_pause_ns, pause_ns);
}

struct live_command *live_page_oldest_command(struct live_page *page)
{
    /* The slots' pages come into being only once there has been a client. */
    if (!__atomic_load_n(&page->last_ticket, __ATOMIC_RELAXED))
        return NULL;
    struct live_command *oldest = NULL;
    for (struct live_command *each = page->commands; each < page->commands + LIVE_COMMAND_SLOTS; each++)
        if (atomic_load(&each->state) == LIVE_QUEUED && (!oldest || each->ticket < oldest->ticket))
            oldest = each;
    return oldest;
}

bool live_command_begin(struct live_command *command)
{
    return atomic_compare_exchange_strong(&command->state, &(unsigned){LIVE_QUEUED}, LIVE_RUNNING);
}

bool live_command_reply(struct live_command *command, bool is_done, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command->reply, sizeof command->reply, format, arguments);
    va_end(arguments);
    return is_done;
}

void live_command_end(struct live_command *command, bool is_done)
{
    unsigned running = LIVE_RUNNING;
    atomic_compare_exchange_strong(&command->state, &running, is_done ? LIVE_DONE : LIVE_FAILED);
    os_shared_wake(&command->state);
}
