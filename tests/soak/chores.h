/* What the threads do. Each chore has chains held in its own way, and checks them after other work. */
#pragma once

#include "soak.h"

/* Allocates, and works on the table. */
void churn(struct random *random);

/* Any of the chores but forking, `count` times. */
void do_chores(struct random *random, size_t count);

/* The calling thread does chores while `count` others come and go, a few at a time. */
void run_threads(struct random *random, size_t count, bool may_fork);

void fork_child(struct random *random);

void fibers_init(void);
void run_fiber(struct random *random);

/* While it is claimed, no other thread is inside the loader. */
extern claim library_claim;
void library_init(const char *path);
void use_library(struct random *random);

/* From then on a timer interrupts some thread every few milliseconds. */
void signals_init(void);
void send_signal(void);

/* Runs the body with an alternate signal stack. */
void with_signal_stack(void (*body)(void *data), void *data);
