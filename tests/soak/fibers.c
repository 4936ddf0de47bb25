/* Parked fibers, each with a chain that only its stack holds. Any thread resumes them. */
#include "chain.h"
#include "chores.h"

enum {
    FIBERS = 16,
    MEAN_TURNS = 64
};

static void *fibers[FIBERS];
static claim claims[FIBERS];

static void live_on_fiber(void *root)
{
    /* Two that drew the same numbers would make chains that cannot be told apart. */
    static _Atomic uint64_t births;
    struct random random = {scramble(++births)};
    struct node *head = NULL;
    lgc_frame frame;
    door_push(&frame, &head, 1);
    for (;;) {
        uint64_t seed = new_seed(&random);
        head = chain_new(seed);
        churn(&random);
        door_yield(*(void **)root);
        chain_check(head, seed, "a fiber");
        counts.fibers++;
    }
}

void fibers_init(void)
{
    door_add_roots(fibers, FIBERS);
}

void run_fiber(struct random *random)
{
    size_t index = random_below(random, FIBERS);
    if (!try_claim(&claims[index]))
        return;
    if (!fibers[index])
        fibers[index] = door_new_fiber(live_on_fiber, &fibers[index]);
    door_resume(fibers[index]);
    if (one_in(random, MEAN_TURNS)) {
        if (one_in(random, 2))
            door_finish(fibers[index]);
        fibers[index] = NULL;
    }
    claims[index] = false;
}
