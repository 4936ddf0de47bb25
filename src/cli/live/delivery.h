/* Sees one command through: into the queue, through its run, and back with the reply. */
#pragma once

#include "cli/live/queue.h"
#include "cli/live/watch.h"

/* A program that allocates at all takes a command well within this, even after a long pause. */
#define DEFAULT_PATIENCE_NS UINT64_C(1500000000)

enum delivery_outcome {
    DELIVERY_DONE,
    DELIVERY_REFUSED,
    DELIVERY_QUEUED,    /* the process has not taken it within the patience, and will later */
    DELIVERY_WITHDRAWN, /* in place of that for a census, which would pause the program for nobody */
};

struct delivery {
    enum delivery_outcome outcome;
    char *reply; /* printable, for the caller to free; NULL if the command has not run */
};

/* Any other outcome ends the command with its reason. An interrupt withdraws a command that has not begun. */
struct delivery deliver(struct watch *watch, const struct request *request, uint64_t patience_ns);

enum delay {
    DELAY_STOPPED,
    DELAY_BUSY, /* its control thread is held up */
    DELAY_IDLE,
};

/* Why the process has not taken a command. */
enum delay delivery_delay(const struct watch *watch);
