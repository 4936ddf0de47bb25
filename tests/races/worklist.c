/* Markers walk a complete binary tree whose nodes are numbers. Whoever takes a node writes its children with
 * plain stores, so the worklist alone orders those before the next marker's reading. */
#include "support/suite.h"

#include "trace/bare_fork.h"
#include "trace/helpers.h"
#include "trace/worklist.h"

#include <pthread.h>
#include <sched.h>

enum {
    DEPTH = 12,
    ROOT = 1,
    NODES_END = 1 << DEPTH,
    HELPERS = 3,
    ROUNDS = 12,
    /* Others get a turn this often, even on one processor. */
    YIELD_NODES = 512,
    SLICE_NODES = 40,
};

THREAD_LOCAL struct marker *current_marker;

/* The real one would bring in the whole collector, and nothing forks here. */
void bare_fork_watch(void)
{
}

static struct {
    unsigned round;
    unsigned visits;
} nodes[NODES_END];

static void visit_top(struct marker *marker)
{
    mark_entry node = *--marker->top;
    nodes[node].visits++;
    marker->steps++;
    for (mark_entry child = 2 * node; child <= 2 * node + 1 && child < NODES_END; child++) {
        nodes[child].round = nodes[node].round;
        *marker->top++ = child;
    }
    if (node % YIELD_NODES == 0)
        sched_yield();
}

bool marker_drain(struct marker *marker)
{
    while (marker->top > marker->stack) {
        if (worklist_is_wanted() && marker->top > marker->stack + 1)
            worklist_spill(marker, NULL);
        visit_top(marker);
    }
    return true;
}

static void begin_round(struct marker *marker, unsigned round)
{
    nodes[ROOT].round = round;
    marker->steps = 0;
    marker->top = marker->stack;
    *marker->top++ = ROOT;
}

static void assert_each_visited_once_in(unsigned round)
{
    for (size_t node = ROOT; node < NODES_END; node++) {
        assert_int_equal(nodes[node].round, round);
        assert_int_equal(nodes[node].visits, round);
    }
    assert_true(worklist_is_empty());
}

COLD_TEST(helpers_that_come_and_go_do_each_piece_of_work_once)
{
    static struct marker leader;
    for (unsigned round = 1, shared_rounds = 0; shared_rounds < ROUNDS; round++) {
        helpers_start(HELPERS);
        begin_round(&leader, round);
        worklist_drain_together(&leader, marker_drain);
        assert_each_visited_once_in(round);
        struct helpers_work work = helpers_take_work();
        assert_int_equal(leader.steps + work.steps, NODES_END - ROOT);
        shared_rounds += work.helpers != 0;
        worklist_clear();
        helpers_dismiss(round % (HELPERS + 1));
        assert_at_most(helpers_alive(), round % (HELPERS + 1));
    }
}

static atomic_size_t unvisited;

static void *work_in_slices(void *memory)
{
    struct marker *marker = memory;
    while (atomic_load_explicit(&unvisited, memory_order_relaxed)) {
        if (!worklist_take_half(marker)) {
            sched_yield();
            continue;
        }
        for (marker->steps = 0; marker->steps < SLICE_NODES && marker->top > marker->stack;)
            visit_top(marker);
        assert_true(worklist_give_all(marker));
        atomic_fetch_sub_explicit(&unvisited, marker->steps, memory_order_relaxed);
    }
    return NULL;
}

COLD_TEST(markers_in_slices_do_each_piece_of_work_once)
{
    static struct marker markers[HELPERS];
    for (unsigned round = 1; round <= ROUNDS; round++) {
        begin_round(&markers[0], round);
        assert_true(worklist_give_all(&markers[0]));
        atomic_store(&unvisited, NODES_END - ROOT);
        pthread_t threads[HELPERS];
        for (int i = 0; i < HELPERS; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, work_in_slices, &markers[i]), 0);
        for (int i = 0; i < HELPERS; i++)
            pthread_join(threads[i], NULL);
        assert_each_visited_once_in(round);
    }
}
