#include "jvm/sites/sites.h"

#include "jvm/census/census.h"
#include "jvm/recording.h"
#include "jvm/sites/events.h"
#include "jvm/sites/followed.h"
#include "jvm/sites/pace.h"
#include "jvm/sites/sampler.h"
#include "os/clock.h"

/* A new stack takes over a kilobyte of the recording, which is meant for hours of censuses. So while the
 * interval adapts, it gets ten samples a second, and a thousand at once after a quiet time. */
#define NS_PER_RECORDED_SAMPLE (100 * NS_PER_MS)
#define MOST_CREDIT_NS (1000 * NS_PER_RECORDED_SAMPLE)

/* Only for rounds of the service. */
static struct {
    bool is_on, has_been_refused;
    uint64_t recorded_census_id;
    uint64_t credit_ns, credited_ns;
    struct sample *taken[SAMPLER_QUEUE_LENGTH];
    struct followed followed;
} sites;

/* The weight to which the samples that have been taken must be thinned out. */
static size_t spend_credit(size_t count)
{
    uint64_t now_ns = events_now_ns(), wanted_ns = count * NS_PER_RECORDED_SAMPLE;
    uint64_t credit_ns = min_size(sites.credit_ns + now_ns - sites.credited_ns, MOST_CREDIT_NS);
    /* Half is kept back, so that a round that follows at once has some too. */
    uint64_t granted_ns = min_size(wanted_ns, credit_ns / 2 + 1);
    sites.credit_ns = excess(credit_ns, granted_ns);
    sites.credited_ns = now_ns;
    unsigned __int128 total_bytes = 0;
    for (size_t index = 0; index < count; index++)
        total_bytes += sites.taken[index]->shown.weight_bytes;
    return granted_ns < wanted_ns ? (size_t)(total_bytes * NS_PER_RECORDED_SAMPLE / granted_ns) : 0;
}

static void record_pending(JNIEnv *jni)
{
    size_t count = sampler_take(sites.taken);
    if (!count)
        return;
    uint64_t start_ns = pace_begin_work();
    size_t floor_bytes = agent.options.sample_interval_bytes ? 0 : spend_credit(count);
    agent_lock();
    if (recording_writer())
        site_events_add_allocated(recording_writer(), sites.taken, count, floor_bytes);
    agent_unlock();
    followed_sweep_if_due(jni, &sites.followed);
    for (size_t index = 0; index < count; index++)
        followed_add(jni, &sites.followed, sites.taken[index]);
    pace_end_work(start_ns);
}

void sites_record_live(JNIEnv *jni)
{
    if (!sites.is_on)
        return;
    uint64_t census_id = census_last_id();
    record_pending(jni);
    if (census_id == sites.recorded_census_id)
        return;
    followed_sweep(jni, &sites.followed);
    agent_lock();
    /* A census that has come since the sweep has woken the service, and gets the next round. */
    if (census_id == census_last_id() && recording_writer())
        site_events_add_live(recording_writer(), sites.followed.samples, sites.followed.count);
    agent_unlock();
    sites.recorded_census_id = census_id;
}

void sites_add_live(struct jfr_writer *writer)
{
    if (sites.is_on && census_last()->tally)
        site_events_add_live(writer, sites.followed.samples, sites.followed.count);
}

static void start(void)
{
    sites.is_on = sampler_start();
    if (!sites.is_on && !sites.has_been_refused)
        agent_say("the JVM does not let allocations be sampled, as when another agent does that; "
                  "sites=off silences this");
    sites.has_been_refused = !sites.is_on;
    sites.recorded_census_id = census_last_id();
    sites.credit_ns = MOST_CREDIT_NS;
    sites.credited_ns = events_now_ns();
}

static void stop(JNIEnv *jni)
{
    if (!sites.is_on)
        return;
    sampler_stop();
    sites_record_live(jni);
    followed_clear(jni, &sites.followed);
    frames_empty_cache();
    sites.is_on = false;
}

static void review(JNIEnv *jni)
{
    if (!AGENT_WANTS(sites))
        stop(jni);
    else if (sites.is_on)
        pace_review();
    else
        start();
}

static uint64_t tick(JNIEnv *jni)
{
    sites_record_live(jni);
    if (sites.is_on)
        pace_review();
    return 0;
}

const struct duty sites_duty = {sampler_add_callbacks, review, tick, sites_record_live};
