#include "jvm/walk/walker.h"

#include "jvm/agent.h"
#include "jvm/census/census.h"
#include "jvm/walk/count.h"
#include "jvm/walk/method.h"
#include "os/clock.h"
#include "os/lock.h"
#include "os/thread.h"

#include <limits.h>

/* A billion objects take less, so only a walker that gets no processor makes anyone wait so long. */
#define PATIENCE_NS (60 * NS_PER_S)

enum {
    /* One may be a race that the checks have caught. More mean that this JVM is not as we take it to be. */
    MOST_MISREADINGS = 3,
    MOST_MISSED = 256,
};

struct job {
    struct snapshot snapshot;
    struct count_orders orders;
    uint64_t request;  /* that it serves, or 0 */
    bool holds_pauses; /* until it has been counted */
    uint64_t held_from_ns;
};

/* The lock guards all but the ranges of the active job. It is held for microseconds. */
static struct {
    struct lock lock;
    atomic_uint changes; /* a futex, for every wait */
    bool is_running;
    struct job jobs[2];
    struct job *pending, *active;
    bool is_publishing, is_in_pause;
    bool has_lost_last;
    uint64_t last_taken_id, last_ended_id;

    struct {
        uint64_t number, served_number;
        bool is_open, wants_holders, has_failed;
        enum census_trigger trigger;
    } request;

    /* Collections whose census was never begun. */
    size_t missed_count;
    uint64_t missed[MOST_MISSED];
} walker;

static void announce_change(void)
{
    atomic_fetch_add(&walker.changes, 1);
    os_wake(&walker.changes, INT_MAX);
}

/* With the lock, which it gives up meanwhile. False once the time has passed. */
static bool await_change(uint64_t end_ns)
{
    unsigned seen = atomic_load(&walker.changes);
    uint64_t now_ns = events_now_ns();
    if (now_ns >= end_ns)
        return false;
    lock_release(&walker.lock);
    os_wait(&walker.changes, seen, end_ns == OS_FOREVER ? OS_FOREVER : end_ns - now_ns);
    lock_acquire(&walker.lock);
    return true;
}

static void note_loss(uint64_t request)
{
    walker.has_lost_last = true;
    walker.request.has_failed |= request && request == walker.request.number;
}

static void miss(uint64_t id)
{
    walker.missed[min_size(walker.missed_count++, MOST_MISSED - 1)] = id;
}

static void report_missed(void)
{
    while (walker.missed_count) {
        uint64_t id = walker.missed[0];
        memmove(walker.missed, walker.missed + 1, sizeof walker.missed - sizeof *walker.missed);
        walker.missed[MOST_MISSED - 1] = walker.missed[MOST_MISSED - 2];
        walker.missed_count--;
        lock_release(&walker.lock);
        census_discard(id, "another collection came before the walk had begun");
        lock_acquire(&walker.lock);
    }
}

static void judge_method(const struct count_result *result)
{
    static unsigned misreadings;
    misreadings = result->tally ? 0 : misreadings + result->is_misread;
    if (misreadings >= MOST_MISREADINGS)
        method_distrust_walk(result->failure);
}

/* Pauses need not wait for the writing, and the job's memory is free for the next. */
static struct job end_counting(const struct count_result *result)
{
    struct job job = *walker.active;
    walker.active = NULL;
    walker.is_publishing = true;
    if (result->tally)
        walker.has_lost_last = false;
    else
        note_loss(job.request);
    announce_change();
    return job;
}

static void work_on(struct job *active)
{
    uint64_t start_ns = events_now_ns();
    struct count_result result = count_snapshot(&active->snapshot, active->orders);
    uint64_t end_ns = events_now_ns();
    lock_acquire(&walker.lock);
    struct job job = end_counting(&result);
    lock_release(&walker.lock);

    struct census_facts *facts = &job.snapshot.facts;
    facts->counting_ns = end_ns - start_ns;
    facts->is_in_pause = job.held_from_ns && job.held_from_ns < end_ns;
    facts->pause_added_ns += facts->is_in_pause ? end_ns - job.held_from_ns : 0;
    judge_method(&result);
    if (result.tally)
        result.tally->facts = *facts;
    else
        census_discard(facts->id, result.failure);
    bool is_published = result.tally && census_publish(result.tally);

    lock_acquire(&walker.lock);
    walker.is_publishing = false;
    walker.last_ended_id = facts->id;
    if (is_published && job.request)
        walker.request.served_number = job.request;
    announce_change();
}

static void *walk(void *unused)
{
    /* It is woken in a pause, which it must not make longer. */
    os_never_preempt_others();
    lock_acquire(&walker.lock);
    while (!atomic_load(&agent.is_ending)) {
        report_missed();
        struct job *job = walker.active = walker.pending;
        walker.pending = NULL;
        if (!job) {
            await_change(OS_FOREVER);
            continue;
        }
        lock_release(&walker.lock);
        work_on(job);
    }
    walker.is_running = false;
    lock_release(&walker.lock);
    return unused;
}

bool walker_start(void)
{
    walker.is_running = true;
    if (snapshot_prepare(&walker.jobs[0].snapshot) && snapshot_prepare(&walker.jobs[1].snapshot) &&
        os_start_helper(walk, NULL, "lucidgc-census"))
        return true;
    return walker.is_running = false;
}

/* If there are two, a major collection has come between them, and the older is lost. */
static struct job *newest_job(void)
{
    return walker.pending ?: walker.active;
}

void walker_before_pause(void)
{
    lock_acquire(&walker.lock);
    struct job *job = newest_job();
    if (job && job->holds_pauses && !job->held_from_ns) {
        job->held_from_ns = events_now_ns();
        for (uint64_t end_ns = job->held_from_ns + PATIENCE_NS;
             walker.is_running && newest_job() && await_change(end_ns);)
            continue;
    }
    walker.is_in_pause = true;
    snapshot_before_pause(newest_job() ? &newest_job()->snapshot : NULL);
    lock_release(&walker.lock);
}

static bool serves_request(const struct collection *collection)
{
    return walker.request.is_open && walker.request.served_number != walker.request.number &&
           collection->kind == COLLECTION_FULL;
}

static bool wants_census(const struct collection *collection)
{
    return walker.is_running && !method_why_not_walk() && snapshot_is_possible(collection) &&
           (AGENT_WANTS(census) || serves_request(collection));
}

/* Before an OutOfMemoryError collections come back to back, and every census would be lost. */
static bool must_hold_pauses(const struct job *job, const struct collection *collection)
{
    if (collection->kind != COLLECTION_FULL)
        return false;
    return (job->request && walker.request.has_failed) ||
           (usage_is_near_exhaustion(&collection->after) &&
            (walker.has_lost_last || job->snapshot.facts.trigger == TRIGGER_INCIDENT));
}

static struct job *queue_job(const struct collection *collection, struct collection_counts counts)
{
    if (walker.pending)
        miss(walker.pending->snapshot.facts.id);
    if (newest_job())
        note_loss(newest_job()->request);
    struct job *job = walker.pending = &walker.jobs[walker.active == walker.jobs];
    snapshot_take(&job->snapshot, collection, counts);
    job->request = serves_request(collection) ? walker.request.number : 0;
    job->snapshot.facts.trigger = job->request ? walker.request.trigger : TRIGGER_COLLECTION;
    job->orders.wants_holders = job->request && walker.request.wants_holders;
    job->orders.wants_references = job->orders.wants_holders || AGENT_WANTS(census_references);
    job->holds_pauses = must_hold_pauses(job, collection);
    job->held_from_ns = 0;
    walker.last_taken_id = collection->id;
    announce_change();
    return job;
}

void walker_after_pause(const struct collection *collection, struct collection_counts counts,
                        uint64_t spent_ns)
{
    lock_acquire(&walker.lock);
    snapshot_after_pause(newest_job() ? &newest_job()->snapshot : NULL, counts);
    if (collection && wants_census(collection)) {
        struct job *job = queue_job(collection, counts);
        job->snapshot.facts.pause_added_ns = spent_ns + events_now_ns() - collection->end_ns;
    } else if (walker.request.is_open) {
        announce_change();
    }
    walker.is_in_pause = false;
    lock_release(&walker.lock);
}

void walker_take_late(const struct collection *collection, struct collection_counts counts)
{
    lock_acquire(&walker.lock);
    if (wants_census(collection) && !serves_request(collection))
        queue_job(collection, counts);
    lock_release(&walker.lock);
}

void walker_miss(uint64_t id)
{
    lock_acquire(&walker.lock);
    if (walker.is_running && !method_why_not_walk() && AGENT_WANTS(census)) {
        miss(id);
        announce_change();
    }
    lock_release(&walker.lock);
}

void walker_open_request(enum census_trigger trigger, bool wants_holders)
{
    lock_acquire(&walker.lock);
    walker.request.number++;
    walker.request.is_open = true;
    walker.request.has_failed = false;
    walker.request.trigger = trigger;
    walker.request.wants_holders = wants_holders;
    lock_release(&walker.lock);
}

static bool is_busy(void)
{
    return walker.is_running && (newest_job() || walker.is_publishing);
}

bool walker_await_request(void)
{
    lock_acquire(&walker.lock);
    for (uint64_t end_ns = events_now_ns() + PATIENCE_NS;
         walker.request.served_number != walker.request.number && (is_busy() || walker.is_in_pause) &&
         await_change(end_ns);)
        continue;
    bool is_served = walker.request.served_number == walker.request.number;
    lock_release(&walker.lock);
    return is_served;
}

void walker_close_request(void)
{
    lock_acquire(&walker.lock);
    walker.request.is_open = false;
    lock_release(&walker.lock);
}

void walker_finish(void)
{
    lock_acquire(&walker.lock);
    uint64_t id = walker.last_taken_id;
    for (uint64_t end_ns = events_now_ns() + PATIENCE_NS;
         is_busy() && walker.last_ended_id < id && await_change(end_ns);)
        continue;
    lock_release(&walker.lock);
}
