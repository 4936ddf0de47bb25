#include "chain.h"
#include "chores.h"

enum {
    AT_ONCE = 4,
    MOST_CHORES = 60,
    FORK_ODDS = 100,
};

struct worker {
    pthread_t thread;
    struct random random;
    unsigned style;
    bool may_fork;
};

static void work(void *data)
{
    struct worker *worker = data;
    struct random *random = &worker->random;
    uint64_t seed = new_seed(random);
    struct node *head = chain_new(seed);
    lgc_frame frame;
    door_push(&frame, &head, 1);
    do_chores(random, random_below(random, MOST_CHORES));
    if (worker->may_fork && one_in(random, FORK_ODDS))
        fork_child(random);
    chain_check(head, seed, "a thread's stack");
    door_pop(&frame);
}

static void *run_worker(void *data)
{
    struct worker *worker = data;
    door_enter(worker->style);
    if (one_in(&worker->random, 2))
        with_signal_stack(work, worker);
    else
        work(worker);
    door_leave(worker->style);
    counts.threads++;
    return NULL;
}

static void *join(void *worker)
{
    REQUIRE(pthread_join(((struct worker *)worker)->thread, NULL) == 0, "cannot join a thread");
    return NULL;
}

void run_threads(struct random *random, size_t count, bool may_fork)
{
    struct worker workers[AT_ONCE];
    for (size_t i = 0; i < count + AT_ONCE; i++) {
        struct worker *worker = &workers[i % AT_ONCE];
        if (i >= AT_ONCE)
            door_block(join, worker);
        if (i < count) {
            *worker = (struct worker){
                .random = {new_seed(random)}, .style = random_below(random, 4), .may_fork = may_fork};
            worker->thread = door_spawn(run_worker, worker, worker->style);
        }
        do_chores(random, 4);
    }
}
