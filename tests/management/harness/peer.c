#include "management/harness/peer.h"

#include "management/harness/door.h"
#include "support/assertions.h"
#include "support/process.h"

#include <unistd.h>

static _Thread_local struct peer *this_peer;
static peer_job *repeated_job;

void give_way(void)
{
    door_poll();
    usleep(20);
}

static void *serve(void *data)
{
    struct peer *peer = data;
    this_peer = peer;
    peer->thread_id = gettid();
    door_attach();
    while (!peer->must_end) {
        peer_job *job = peer->job;
        if (job) {
            job();
            peer->job = NULL;
        }
        give_way();
    }
    door_detach();
    peer->has_ended = true;
    return NULL;
}

static void do_nothing(void)
{
}

struct peer *peer_start(void)
{
    struct peer *peer = unscanned_memory(sizeof *peer);
    assert_int_equal(pthread_create(&peer->thread, NULL, serve, peer), 0);
    peer_run(peer, do_nothing);
    return peer;
}

void peer_begin(struct peer *peer, peer_job *job)
{
    peer->job = job;
}

void peer_await(struct peer *peer)
{
    while (peer->job)
        give_way();
}

void peer_run(struct peer *peer, peer_job *job)
{
    peer_begin(peer, job);
    peer_await(peer);
}

static void repeat(void)
{
    while (!this_peer->must_end) {
        repeated_job();
        door_poll();
    }
}

struct peer *peer_start_repeating(peer_job *job)
{
    struct peer *peer = peer_start();
    repeated_job = job;
    peer_begin(peer, repeat);
    return peer;
}

void peer_end(struct peer *peer)
{
    peer->must_end = true;
    while (!peer->has_ended)
        give_way();
    assert_int_equal(pthread_join(peer->thread, NULL), 0);
}

static void *run_job(void *data)
{
    struct peer *stranger = data;
    peer_job *job = stranger->job;
    job();
    stranger->job = NULL;
    return NULL;
}

void run_unattached(peer_job *job)
{
    struct peer stranger = {.job = job};
    assert_int_equal(pthread_create(&stranger.thread, NULL, run_job, &stranger), 0);
    peer_await(&stranger);
    assert_int_equal(pthread_join(stranger.thread, NULL), 0);
}
