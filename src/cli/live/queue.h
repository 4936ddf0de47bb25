/* The client's side of the commands in a live page.
 *
 * Clients add one rule of their own to the page's: whoever waits for a slot's reply holds a record lock on
 * the slot's first byte, and nobody else takes that slot. So no reply is lost however many clients there
 * are, and the kernel frees the slot of one that is killed. */
#pragma once

#include "cli/live/page.h"

struct request {
    enum live_command_code code;
    uint64_t number;
    const char *text; /* NULL, or shorter than PATH_MAX */
};

enum queue_outcome {
    QUEUE_ACCEPTED,
    QUEUE_FULL,
    QUEUE_LOCKED,
};

/* Queues the request and rings, without waiting for anything. The slot is ours until the page is closed. */
enum queue_outcome queue_submit(const struct page *page, const struct request *request,
                                struct live_command **slot);

/* False if the process has taken the command. */
bool queue_withdraw(struct live_command *slot);

/* Frees a finished slot and returns its reply, printable, for the caller to free. */
char *queue_take_reply(struct live_command *slot);
