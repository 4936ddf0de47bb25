#include "cli/reading/timeline.h"

#include "cli/command.h"
#include "cli/json.h"
#include "cli/reading/destination.h"
#include "cli/reading/lanes.h"
#include "cli/reading/quantities.h"
#include "cli/reading/queue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Some 150,000 events, which is more than a chunk of HotSpot's has about collection.
     * A span that comes later than that still gets a lane, though not always its parent's. */
    MOST_WAITING_BYTES = 24 * 1024 * 1024,
    /* 5 MB. The last is shared by any further threads. */
    MOST_TRACKS = 1024,
    IN_MICROSECONDS = 3,
};

struct waiting {
    struct timeline_entry entry;
    uint64_t serial;
    size_t length;
    char members[];
};

struct track {
    char *name;
    unsigned rank;
    int named_lane_count;
    struct lanes lanes;
};

struct timeline {
    FILE *out;
    const struct recorded_run *run;
    bool has_events;
    uint64_t serial;
    struct queue queue;
    size_t waiting_bytes;
    unsigned track_count;
    struct track *tracks[MOST_TRACKS];
};

static bool is_earlier(const void *item, const void *other)
{
    const struct waiting *first = item, *second = other;
    if (first->entry.start_ns != second->entry.start_ns)
        return first->entry.start_ns < second->entry.start_ns;
    if (first->entry.end_ns != second->entry.end_ns)
        return first->entry.end_ns > second->entry.end_ns;
    if (first->entry.depth != second->entry.depth)
        return first->entry.depth < second->entry.depth;
    return first->serial < second->serial;
}

struct timeline *timeline_open(FILE *out, const struct recorded_run *run)
{
    struct timeline *timeline = allocated(1, sizeof *timeline);
    timeline->out = out;
    timeline->run = run;
    timeline->queue.precedes = is_earlier;
    return timeline;
}

unsigned timeline_track(struct timeline *timeline, const char *name, unsigned rank)
{
    for (unsigned index = 0; index < timeline->track_count; index++)
        if (timeline->tracks[index]->rank == rank && strcmp(timeline->tracks[index]->name, name) == 0)
            return index;
    if (timeline->track_count < MOST_TRACKS) {
        struct track *track = timeline->tracks[timeline->track_count++] = allocated(1, sizeof *track);
        track->name = formatted("%s", timeline->track_count < MOST_TRACKS ? name : "Other threads");
        track->rank = rank;
    }
    return timeline->track_count - 1;
}

static void put_number(struct timeline *timeline, const char *lead, int64_t number, int decimals)
{
    fputs_unlocked(lead, timeline->out);
    fputs_unlocked(fixed_point(number, decimals).text, timeline->out);
}

/* Each run is a process, numbered from 1: real IDs repeat, as in containers. */
static void begin_event(struct timeline *timeline, const char *phase, int64_t thread, int64_t time_ns)
{
    fputs_unlocked(timeline->has_events ? ",\n" : "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n",
                   timeline->out);
    timeline->has_events = true;
    fputs_unlocked("{\"ph\":\"", timeline->out);
    fputs_unlocked(phase, timeline->out);
    put_number(timeline, "\",\"pid\":", (int64_t)timeline->run->number, 0);
    put_number(timeline, ",\"tid\":", thread, 0);
    put_number(timeline, ",\"ts\":", time_ns, IN_MICROSECONDS);
}

static void end_event(struct timeline *timeline, const struct waiting *waiting)
{
    putc_unlocked(',', timeline->out);
    fwrite_unlocked(waiting->members, 1, waiting->length, timeline->out);
    putc_unlocked('}', timeline->out);
}

static void describe(struct timeline *timeline, int64_t thread, const char *what, const char *key,
                     struct json_object *value)
{
    begin_event(timeline, "M", thread, 0);
    fprintf(timeline->out, ",\"name\":\"%s\",\"cat\":\"__metadata\",\"args\":{\"%s\":", what, key);
    json_print(timeline->out, value, JSON_ONE_LINE);
    fputs("}}", timeline->out);
}

static int64_t thread_of(struct timeline *timeline, unsigned track_index, int lane)
{
    struct track *track = timeline->tracks[track_index];
    int64_t first_thread = (int64_t)track_index * MOST_LANES + 1;
    for (; track->named_lane_count <= lane; track->named_lane_count++) {
        int next = track->named_lane_count;
        char *name = next ? formatted("%s (%d)", track->name, next + 1) : formatted("%s", track->name);
        describe(timeline, first_thread + next, "thread_name", "name", json_text(name));
        describe(timeline, first_thread + next, "thread_sort_index", "sort_index",
                 json_integer((int64_t)track->rank * MOST_TRACKS * MOST_LANES + first_thread + next));
        free(name);
    }
    return first_thread + lane;
}

/* An asynchronous pair need not nest in anything. */
static void write_pair(struct timeline *timeline, const struct waiting *waiting)
{
    int64_t thread = thread_of(timeline, waiting->entry.track, 0);
    for (int is_end = 0; is_end <= 1; is_end++) {
        begin_event(timeline, is_end ? "e" : "b", thread,
                    is_end ? waiting->entry.end_ns : waiting->entry.start_ns);
        put_number(timeline, ",\"id\":", (int64_t)waiting->serial, 0);
        end_event(timeline, waiting);
    }
}

static void write_event(struct timeline *timeline, const struct waiting *waiting)
{
    const struct timeline_entry *entry = &waiting->entry;
    if (entry->shape == SHAPE_COUNTER) {
        begin_event(timeline, "C", 0, entry->start_ns);
    } else if (entry->shape == SHAPE_INSTANT) {
        begin_event(timeline, "i", thread_of(timeline, entry->track, 0), entry->start_ns);
        fputs_unlocked(",\"s\":\"t\"", timeline->out);
    } else {
        int lane = lanes_place(&timeline->tracks[entry->track]->lanes, entry);
        if (lane == NO_LANE) {
            write_pair(timeline, waiting);
            return;
        }
        begin_event(timeline, "X", thread_of(timeline, entry->track, lane), entry->start_ns);
        put_number(timeline, ",\"dur\":", entry->end_ns - entry->start_ns, IN_MICROSECONDS);
    }
    end_event(timeline, waiting);
}

static void write_earliest(struct timeline *timeline)
{
    struct waiting *waiting = queue_pop(&timeline->queue);
    write_event(timeline, waiting);
    timeline->waiting_bytes -= sizeof *waiting + waiting->length;
    free(waiting);
    destination_check(timeline->out);
}

void timeline_add(struct timeline *timeline, struct timeline_entry entry, const char *members, size_t length)
{
    struct waiting *waiting = resized(NULL, 1, sizeof *waiting + length);
    *waiting = (struct waiting){entry, ++timeline->serial, length};
    memcpy(waiting->members, members, length);
    queue_push(&timeline->queue, waiting);
    timeline->waiting_bytes += sizeof *waiting + length;
    while (timeline->waiting_bytes > MOST_WAITING_BYTES)
        write_earliest(timeline);
}

void timeline_end_run(struct timeline *timeline)
{
    const struct recorded_run *run = timeline->run;
    const char *program = run->program ? run->program : "unknown program";
    char *name = run->pid == JFR_ABSENT ? formatted("%s", program)
                                        : formatted("%s (pid %" PRId64 ")", program, run->pid);
    describe(timeline, 0, "process_name", "name", json_text(name));
    free(name);
    while (timeline->queue.count > 0)
        write_earliest(timeline);
    while (timeline->track_count > 0) {
        struct track *track = timeline->tracks[--timeline->track_count];
        free(track->name);
        free(track);
    }
}

void timeline_close(struct timeline *timeline)
{
    fputs("\n]}\n", timeline->out);
    queue_free(&timeline->queue);
    free(timeline);
}
