#include "chores.h"

#include "table.h"

#include <unistd.h>

enum {
    VISITS = 16,
    LARGEST_HOLDER_BYTES = 200 * 1024,
    /* Rare, so that most cycles are the policy's own. */
    COLLECTION_ODDS = 20000,
};

void churn(struct random *random)
{
    make_garbage(random);
    for (size_t i = 0; i < VISITS; i++)
        table_visit(random);
}

static void hold_outside(struct random *random)
{
    uint64_t seed = new_seed(random);
    size_t bytes = sizeof(void *) + random_below(random, one_in(random, 8) ? LARGEST_HOLDER_BYTES : 256);
    void *holder = door_hold(chain_new(seed), bytes);
    churn(random);
    chain_check(door_release(holder), seed, "a holder");
}

static void *nap(void *unused)
{
    usleep(100);
    return unused;
}

static void hold_while_blocked(struct random *random)
{
    uint64_t seed = new_seed(random);
    struct node *head = chain_new(seed);
    lgc_frame frame;
    door_push(&frame, &head, 1);
    door_block(nap, NULL);
    chain_check(head, seed, "a blocked thread");
    door_pop(&frame);
}

void do_chores(struct random *random, size_t count)
{
    while (count--) {
        churn(random);
        if (one_in(random, 4))
            run_fiber(random);
        if (one_in(random, 8))
            hold_outside(random);
        if (one_in(random, 8))
            door_run_finalizers();
        if (one_in(random, 16))
            send_signal();
        if (one_in(random, 32))
            use_library(random);
        if (one_in(random, 64))
            hold_while_blocked(random);
        if (one_in(random, COLLECTION_ODDS))
            door_collect(one_in(random, 2));
    }
}
