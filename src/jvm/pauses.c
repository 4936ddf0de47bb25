#include "jvm/pauses.h"

#include "jvm/hotspot/steps.h"
#include "jvm/java.h"
#include "jvm/unannounced.h"
#include "jvm/walk/walker.h"
#include "os/lock.h"

enum {
    /* The service thread empties the queue five times a second, unless it is busy with a census. */
    QUEUE_LENGTH = 2048,
    /* Serial makes at most three in one pause. */
    MOST_IN_ONE_PAUSE = 8,
};

/* The lock is held for microseconds, and never across a call into the JVM. */
static struct {
    struct lock lock;
    bool is_open, is_in_pause;
    uint64_t last_id, concurrent_id, concurrent_ns;
    struct pause_totals totals;
    struct collection last;

    /* As of the end of the last pause. */
    struct collection_counts counts;
    uint64_t total_ns[COLLECTION_KINDS];

    /* Of the pause under way. */
    uint64_t start_ns, own_ns;
    struct usage before;

    /* A full collection without events, until its sizes have been asked for. Its ID is 0 if there is none. */
    struct collection unannounced;
    struct collection_counts unannounced_counts;

    size_t taken, added;
    struct collection queue[QUEUE_LENGTH];
} pauses;

static void enqueue(const struct collection *collection)
{
    if (!AGENT_WANTS(agent))
        return;
    pauses.totals.collections += collection->step != STEP_REMARK;
    pauses.totals.pause_ns += collection->end_ns - collection->start_ns;
    pauses.last = *collection;
    /* Starting over keeps the queue within its first pages. */
    if (pauses.taken == pauses.added)
        pauses.taken = pauses.added = 0;
    if (pauses.added - pauses.taken < QUEUE_LENGTH)
        pauses.queue[pauses.added++ % QUEUE_LENGTH] = *collection;
}

static void catch_up(struct collection_counts counts)
{
    pauses.counts = counts;
    for (enum collection_kind kind = 0; kind < COLLECTION_KINDS; kind++)
        pauses.total_ns[kind] = collector_times(kind).total_ns;
}

static void give_up_unannounced(void)
{
    if (pauses.unannounced.id) {
        enqueue(&pauses.unannounced);
        walker_miss(pauses.unannounced.id);
    }
    pauses.unannounced.id = 0;
}

/* Before 25, Serial and Parallel post no event for the collection of a heap histogram or a heap dump. */
static void notice_unannounced(void)
{
    struct collection_counts counts = collector_counts();
    struct collection_times times = collector_times(COLLECTION_FULL);
    if (counts.of[COLLECTION_FULL] == pauses.counts.of[COLLECTION_FULL] ||
        times.total_ns == pauses.total_ns[COLLECTION_FULL] || times.last_end_ns < times.last_start_ns)
        return;
    uint64_t now_ns = events_now_ns();
    struct collection collection = {.kind = COLLECTION_FULL,
                                    .is_unannounced = true,
                                    .end_ns = now_ns,
                                    .start_ns = excess(now_ns, times.last_end_ns - times.last_start_ns)};
    collector_last_cause(collection.cause);
    for (uint64_t count = pauses.counts.of[COLLECTION_FULL]; count < counts.of[COLLECTION_FULL]; count++) {
        give_up_unannounced();
        pauses.unannounced = collection;
        pauses.unannounced.id = ++pauses.last_id;
    }
    pauses.unannounced_counts = counts;
    catch_up(counts);
}

static void JNICALL on_start(jvmtiEnv *jvmti)
{
    (void)jvmti;
    uint64_t start_ns = events_now_ns();
    walker_before_pause();
    uint64_t released_ns = events_now_ns();
    lock_acquire(&pauses.lock);
    pauses.is_in_pause = true;
    notice_unannounced();
    pauses.start_ns = start_ns;
    pauses.before = usage_now();
    pauses.own_ns = events_now_ns() - released_ns;
    lock_release(&pauses.lock);
}

/* All but the last of the pause's collections of a kind, or all if another kind follows. */
static void add_earlier(struct collection *next, enum collection_kind kind, uint64_t count,
                        bool includes_last)
{
    struct collection_times times = collector_times(kind);
    uint64_t total_ns = excess(times.total_ns - pauses.total_ns[kind],
                               includes_last ? 0 : excess(times.last_end_ns, times.last_start_ns));
    for (uint64_t index = 0; index < min_size(count, MOST_IN_ONE_PAUSE); index++) {
        struct collection earlier = *next;
        earlier.id = ++pauses.last_id;
        earlier.kind = kind;
        earlier.has_sizes = false;
        next->start_ns = earlier.end_ns = min_size(next->start_ns + total_ns / count, next->end_ns);
        enqueue(&earlier);
    }
}

static void name_concurrent_pause(struct collection *collection, struct collection_counts counts)
{
    collection->kind = COLLECTION_CONCURRENT;
    if (jvm_collector.kind != COLLECTOR_G1 || !jvm_collector.has_counters) {
        collection->id = ++pauses.last_id;
        return;
    }
    collection->step = steps_name(counts.total != pauses.counts.total);
    collection->earlier_pauses_ns = pauses.concurrent_id ? pauses.concurrent_ns : 0;
    pauses.concurrent_ns = collection->earlier_pauses_ns + collection->end_ns - collection->start_ns;
    collection->id = pauses.concurrent_id ?: ++pauses.last_id;
    pauses.concurrent_id = collection->step == STEP_REMARK ? collection->id : 0;
    strcpy(collection->cause, "Concurrent Cycle");
}

/* Makes `collection` the last of the pause. False if there was none, as when JNI's critical regions put it
 * off. */
static bool identify(struct collection *collection, struct collection_counts counts)
{
    uint64_t young = counts.of[COLLECTION_YOUNG] - pauses.counts.of[COLLECTION_YOUNG];
    uint64_t full = counts.of[COLLECTION_FULL] - pauses.counts.of[COLLECTION_FULL];
    if (!young && !full) {
        if (jvm_collector.has_counters &&
            counts.of[COLLECTION_CONCURRENT] == pauses.counts.of[COLLECTION_CONCURRENT])
            return false;
        name_concurrent_pause(collection, counts);
        return jvm_collector.names[COLLECTION_CONCURRENT] != NULL;
    }
    add_earlier(collection, COLLECTION_YOUNG, young - !full, full);
    if (full) {
        add_earlier(collection, COLLECTION_FULL, full - 1, false);
        give_up_unannounced();
        pauses.concurrent_id = 0;
        steps_start_over();
    }
    collection->id = ++pauses.last_id;
    collection->kind = full ? COLLECTION_FULL : COLLECTION_YOUNG;
    return true;
}

static void JNICALL on_finish(jvmtiEnv *jvmti)
{
    (void)jvmti;
    struct collection collection = {.end_ns = events_now_ns(), .after = usage_after_collection()};
    lock_acquire(&pauses.lock);
    struct collection_counts counts = collector_counts();
    collection.start_ns = pauses.start_ns;
    collection.before = pauses.before;
    collection.has_sizes = collection.after.heap.used_bytes != 0;
    collection.tenuring_threshold = collector_tenuring_threshold();
    collector_cause(collection.cause);
    bool has_collected = pauses.is_in_pause && identify(&collection, counts);
    if (has_collected)
        enqueue(&collection);
    catch_up(counts);
    pauses.is_in_pause = false;
    walker_after_pause(has_collected ? &collection : NULL, counts, pauses.own_ns);
    lock_release(&pauses.lock);
}

static void add_callbacks(jvmtiEventCallbacks *callbacks)
{
    callbacks->GarbageCollectionStart = on_start;
    callbacks->GarbageCollectionFinish = on_finish;
}

/* The events stay on while the agent is off, since a walk may still need them. */
static void review(JNIEnv *jni)
{
    (void)jni;
    if (pauses.is_open)
        return;
    pauses.is_open = true;
    catch_up(collector_counts());
    if ((*agent.jvmti)
                ->AddCapabilities(agent.jvmti, &(jvmtiCapabilities){.can_generate_garbage_collection_events =
                                                                        1}) != JVMTI_ERROR_NONE ||
        !java_enable_event(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, true) ||
        !java_enable_event(JVMTI_EVENT_GARBAGE_COLLECTION_START, true))
        agent_say("this JVM does not tell of its collections, so none is recorded");
}

static uint64_t tick(JNIEnv *jni)
{
    lock_acquire(&pauses.lock);
    if (!pauses.is_in_pause)
        notice_unannounced();
    struct collection collection = pauses.unannounced;
    struct collection_counts counts = pauses.unannounced_counts;
    lock_release(&pauses.lock);
    if (!collection.id)
        return 0;
    bool is_known =
        AGENT_WANTS(census) && unannounced_ask_sizes(jni, counts.of[COLLECTION_FULL], &collection);
    lock_acquire(&pauses.lock);
    if (pauses.unannounced.id == collection.id && is_known && !pauses.is_in_pause) {
        pauses.unannounced.id = 0;
        enqueue(&collection);
        walker_take_late(&collection, counts);
    } else if (pauses.unannounced.id == collection.id && !is_known) {
        give_up_unannounced();
    }
    lock_release(&pauses.lock);
    return 0;
}

static void finish(JNIEnv *jni)
{
    if (AGENT_WANTS(agent))
        tick(jni);
}

const struct duty pauses_duty = {add_callbacks, review, tick, finish};

bool pauses_take(struct collection *collection)
{
    lock_acquire(&pauses.lock);
    bool has_one = pauses.taken < pauses.added;
    if (has_one)
        *collection = pauses.queue[pauses.taken++ % QUEUE_LENGTH];
    lock_release(&pauses.lock);
    return has_one;
}

struct pause_totals pauses_totals(void)
{
    lock_acquire(&pauses.lock);
    struct pause_totals totals = pauses.totals;
    lock_release(&pauses.lock);
    return totals;
}

struct collection pauses_last(void)
{
    lock_acquire(&pauses.lock);
    struct collection last = pauses.last;
    lock_release(&pauses.lock);
    return last;
}

uint64_t pauses_take_id(void)
{
    lock_acquire(&pauses.lock);
    uint64_t id = ++pauses.last_id;
    lock_release(&pauses.lock);
    return id;
}
