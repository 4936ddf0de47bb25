/* The heap profile. The file is a whole profile from the start, and each later one takes its place in one
 * step. */
#include "formats/pprof_profile.h"
#include "observe/output.h"
#include "observe/sites.h"
#include "os/clock.h"
#include "os/output.h"

#include <errno.h>

/* How stale the profile of a process that collects often may be when that is killed. */
#define LEAST_REWRITE_INTERVAL_NS NS_PER_S

enum {
    /* Rewriting takes at most one part in so many of the time. */
    INTERVAL_PER_COST = 500
};

struct pprof {
    struct output output;
    struct pprof_profile profile;
    struct pprof_period period;
    uint64_t start_ns, due_ns, last_cost_ns;
    bool has_seen_exhaustion;
    struct os_successor successor;
};

static void add_site(const struct site *site, void *profile)
{
    pprof_profile_add(profile, site);
}

static const struct bytes *build(struct pprof *pprof)
{
    pprof_profile_begin(&pprof->profile, pprof->output.label);
    sites_visit(add_site, &pprof->profile);
    pprof->period.duration_ns = os_now_ns() - pprof->start_ns;
    pprof->period.interval_bytes = sites_interval() ?: pprof->period.interval_bytes;
    return pprof_profile_end(&pprof->profile, pprof->period);
}

/* The successor begins at the file's end, so it inherits nothing. */
static int replace(struct pprof *pprof, const struct bytes *contents)
{
    struct os_successor *successor = &pprof->successor;
    successor->from = pprof->output.file.bytes;
    int error = os_successor_catch_up(successor, &pprof->output.file)
                    ?: os_write(successor->descriptor.number, 0, contents->memory.data, contents->count);
    if (error) {
        os_successor_discard(successor, true);
        return error;
    }
    successor->bytes = contents->count;
    return os_successor_take_over(successor, &pprof->output.file);
}

static int overwrite(struct os_file *file, const struct bytes *contents)
{
    return os_file_truncate(file, 0) ?: os_file_write(file, 0, contents->memory.data, contents->count);
}

/* A file may be writable in a folder that is not, or be a mount point. */
static bool forbids_replacing(int error)
{
    return error == EACCES || error == EPERM || error == EROFS || error == EBUSY || error == ENOENT;
}

static void rewrite(struct pprof *pprof, bool is_last)
{
    struct os_file *file = &pprof->output.file;
    if (!os_file_review(file))
        return;
    const struct bytes *contents = build(pprof);
    int error = contents ? replace(pprof, contents) : ENOMEM;
    if (contents && forbids_replacing(error))
        error = is_last ? overwrite(file, contents) : 0;
    if (error)
        os_file_warn(file, strerrordesc_np(error), "the profile in it is not up to date");
}

static int open_pprof(struct output *output)
{
    struct pprof *pprof = (struct pprof *)output;
    pprof->start_ns = os_now_ns();
    pprof->period.start_since_epoch_ns = os_read_clock_ns(CLOCK_REALTIME);
    pprof_profile_begin(&pprof->profile, output->label);
    const struct bytes *empty = pprof_profile_end(&pprof->profile, pprof->period);
    return empty ? overwrite(&output->file, empty) : ENOMEM;
}

static void introduce(struct output *output)
{
    (void)output;
}

static void rewrite_and_plan(struct pprof *pprof)
{
    int saved_errno = errno;
    uint64_t before_ns = os_thread_cpu_ns();
    rewrite(pprof, false);
    uint64_t cost_ns = os_thread_cpu_ns() - before_ns;
    /* One dear turn has looked up new names, which the next need not. */
    uint64_t interval_ns = INTERVAL_PER_COST * min_size(cost_ns, pprof->last_cost_ns);
    pprof->due_ns = os_now_ns() + max_size(interval_ns, LEAST_REWRITE_INTERVAL_NS);
    pprof->last_cost_ns = cost_ns;
    errno = saved_errno;
}

static void notify(struct output *output, const struct event *event)
{
    struct pprof *pprof = (struct pprof *)output;
    if (event->type == EVENT_CYCLE_END && event->cycle->type == CYCLE_GLOBAL && !event->cycle->abandoned &&
        os_now_ns() >= pprof->due_ns) {
        rewrite_and_plan(pprof);
    } else if (event->type == EVENT_OUT_OF_MEMORY && !output->holds_back && !pprof->has_seen_exhaustion) {
        /* Most programs are about to abort. */
        pprof->has_seen_exhaustion = true;
        rewrite_and_plan(pprof);
    }
}

static void finish(struct output *output)
{
    rewrite((struct pprof *)output, true);
}

static void release(struct output *output, bool is_own)
{
    struct pprof *pprof = (struct pprof *)output;
    os_successor_discard(&pprof->successor, is_own);
    pprof_profile_free(&pprof->profile);
}

const struct output_format pprof_format = {
    sizeof(struct pprof), OS_FILE_PATCHED, open_pprof, introduce, notify, finish, release};
