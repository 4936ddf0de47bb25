/* Sees one command through: into the queue, through its run, and back with the reply. */
#pragma once

#include "cli/live/queue.h"
#include "cli/live/watch.h"

enum delivery_outcome {
    DELIVERY_DONE,
    DELIVERY_REFUSED,
    DELIVERY_QUEUED, /* the process has not taken it within the patience, and will later */
};

struct delivery {
    enum delivery_outcome outcome;
    char *reply; /* printable, for the caller to free; NULL if the command is queued */
};

/* Any other outcome ends the command with its reason. An interrupt withdraws a command that has not begun. */
struct delivery deliver(struct watch *watch, const struct request *request, uint64_t patience_ns);
