/* Writes Chrome trace events in order of time, and so that the spans of each thread nest.
 * A span that would cross another goes to a further lane of its track, which is a thread to the viewer. */
#pragma once

#include "cli/reading/recording.h"

#include <stdio.h>

enum shape {
    SHAPE_SPAN,
    SHAPE_INSTANT,
    SHAPE_COUNTER,
};

struct timeline_entry {
    enum shape shape;
    unsigned track; /* from timeline_track; a counter has none */
    int64_t start_ns, end_ns;
    int64_t owner; /* spans nest only in spans of the same owner */
    int depth;     /* of two spans with equal times, the deeper is inside */
};

struct timeline *timeline_open(FILE *out, const struct recorded_run *run);
/* The track of that name in the current run. Viewers list lower ranks first. */
unsigned timeline_track(struct timeline *timeline, const char *name, unsigned rank);
/* `members` is JSON without braces: the event's name, category and arguments. */
void timeline_add(struct timeline *timeline, struct timeline_entry entry, const char *members, size_t length);
void timeline_end_run(struct timeline *timeline);
void timeline_close(struct timeline *timeline);
