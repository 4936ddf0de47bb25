#include "heap/written.h"

#include "heap/heap.h"

#include <stdatomic.h>

static struct {
    struct os_dirty_tracker tracker;
    bool has_started;
    _Atomic enum os_dirty_loss loss;
    atomic_size_t watched_bytes; /* may lag, since watching twice does no harm */
} written;

/* The first loss is the cause of any other. */
static bool survives(enum os_dirty_loss loss)
{
    enum os_dirty_loss intact = OS_DIRTY_INTACT;
    if (loss)
        atomic_compare_exchange_strong(&written.loss, &intact, loss);
    return !loss;
}

bool written_start(void)
{
    if (written.has_started)
        return !written.loss;
    written.has_started = true;
    return survives(os_dirty_open(&written.tracker));
}

void written_end(void)
{
    os_dirty_close(&written.tracker);
}

/* Some kernels leave a page's protection behind, where the next tracker would take it for a clean page. */
bool written_suspend(void)
{
    heap_lock();
    bool works =
        written.has_started && written_check() && written_unprotect(space.base, space.base + space.bytes);
    if (works && space.bytes)
        works = survives(os_dirty_unwatch(&written.tracker, space.base, space.base + space.bytes));
    if (works)
        written.loss = OS_DIRTY_SUSPENDED;
    if (written.loss)
        written_end();
    heap_unlock();
    return works;
}

void written_resume(void)
{
    written.watched_bytes = 0;
    written.loss = os_dirty_open(&written.tracker);
}

enum os_dirty_loss written_loss(void)
{
    return written.loss;
}

bool written_check(void)
{
    if (written.loss || !survives(os_dirty_check(&written.tracker)))
        return false;
    size_t watched_bytes = written.watched_bytes;
    size_t bytes = __atomic_load_n(&space.bytes, __ATOMIC_ACQUIRE);
    if (watched_bytes == bytes)
        return true;
    if (!survives(space.has_gaps
                      ? OS_DIRTY_REMAPPED
                      : os_dirty_watch(&written.tracker, space.base + watched_bytes, space.base + bytes)))
        return false;
    written.watched_bytes = bytes;
    return true;
}

bool written_take(char *start, char *end, os_dirty_visitor *visit, void *context)
{
    return !written.loss && survives(os_dirty_scan(&written.tracker, start, end, true, visit, context));
}

bool written_peek(char *start, char *end, os_dirty_visitor *visit, void *context)
{
    return !written.loss && survives(os_dirty_scan(&written.tracker, start, end, false, visit, context));
}

bool written_unprotect(char *start, char *end)
{
    return !written.loss && (start == end || survives(os_dirty_unprotect(&written.tracker, start, end)));
}
