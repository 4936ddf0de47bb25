#include "management/harness/recorder.h"

#include "management/harness/system.h"
#include "support/assertions.h"
#include "support/process.h"

#include <unistd.h>

enum {
    MOST_RECORDS = 1 << 16
};

struct recording recording;

static void write_down(const lgc_event *event, void *data)
{
    (void)data;
    assert_true(recording.count < MOST_RECORDS);
    struct record *next = &recording.records[recording.count++];
    *next = (struct record){.event = *event, .thread_id = gettid(), .clock_ns = clock_ns(CLOCK_MONOTONIC)};
    if (event->cycle)
        next->cycle = *event->cycle;
    if (event->name)
        strncpy(next->name, event->name, sizeof next->name - 1);
    lgc_get_current_cycle(&next->current, sizeof next->current);
}

lgc_hook *record(uint64_t events)
{
    if (!recording.records)
        recording.records = unscanned_memory(MOST_RECORDS * sizeof(struct record));
    lgc_hook *hook = lgc_hook_add(events, write_down, NULL);
    assert_non_null(hook);
    return hook;
}

size_t count_of_kind(lgc_event_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < recording.count; i++)
        count += recording.records[i].event.kind == kind;
    return count;
}

static bool ends_cycle_of(const struct record *candidate, lgc_cause cause)
{
    return candidate->event.kind == LGC_EVENT_CYCLE_END && candidate->cycle.cause == cause;
}

size_t count_of_cause(lgc_cause cause)
{
    size_t count = 0;
    for (size_t i = 0; i < recording.count; i++)
        count += ends_cycle_of(&recording.records[i], cause);
    return count;
}

const struct record *first_of_kind(lgc_event_kind kind)
{
    for (size_t i = 0; i < recording.count; i++)
        if (recording.records[i].event.kind == kind)
            return &recording.records[i];
    fail_msg("there was no event of kind %d", kind);
    return recording.records;
}

const struct record *first_of_cause(lgc_cause cause)
{
    for (size_t i = 0; i < recording.count; i++)
        if (ends_cycle_of(&recording.records[i], cause))
            return &recording.records[i];
    fail_msg("no cycle had the cause %s", lgc_cause_name(cause));
    return recording.records;
}

const struct record *last_record(void)
{
    assert_true(recording.count > 0);
    return &recording.records[recording.count - 1];
}
