/* Another attached thread, which runs the jobs that it is given. Between them it polls and never blocks,
 * so whatever buffer it has stays in use. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef void peer_job(void);

struct peer {
    pthread_t thread;
    int64_t thread_id;
    _Atomic(peer_job *) job;
    atomic_bool must_end;
    atomic_bool has_ended;
};

struct peer *peer_start(void);

/* Runs the job once and waits for it. */
void peer_run(struct peer *peer, peer_job *job);

/* The two halves of that. */
void peer_begin(struct peer *peer, peer_job *job);
void peer_await(struct peer *peer);

/* A peer that runs the job over and over. */
struct peer *peer_start_repeating(peer_job *job);

void peer_end(struct peer *peer);

/* Lets other threads run and collect, in a loop that waits for one of them. */
void give_way(void);

/* Runs the job on a thread that the collector does not know. */
void run_unattached(peer_job *job);
