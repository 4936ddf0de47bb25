/* A seeded model of the precise interface. Threads change a random graph in the heap and a shadow of it in
 * malloc's memory, and compare the two. run.h lists the settings; LUCIDGC_OPTIONS chooses the collector's.
 * With one thread, a seed repeats its run as far as the collector repeats its own decisions. */
#include "run.h"
#include "visit.h"
#include "watch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static struct island **islands;

struct traveller {
    pthread_t system_thread;
    struct random dice;
    lgc_thread *thread;
    bool has_conservative_stack;
};

static void attach_traveller(struct traveller *traveller)
{
    traveller->has_conservative_stack = settings.conservative && !one_in(&traveller->dice, 3);
    traveller->thread = lgc_attach(traveller->has_conservative_stack ? LGC_CONSERVATIVE_STACK : 0);
    REQUIRE(traveller->thread, "a thread could not attach");
}

static void *lock_island(void *island)
{
    pthread_mutex_lock(&((struct island *)island)->lock);
    return NULL;
}

/* It carries an object of its own through the wait, while others collect. */
static void wait_for_island(struct traveller *traveller, struct island *island)
{
    lgc_thread *thread = traveller->thread;
    uintptr_t label = roll(&traveller->dice);
    uintptr_t *luggage = lgc_alloc(thread, vector_shape->type, LGC_SMALLEST_BYTES);
    if (luggage)
        luggage[LABEL_WORD] = label;
    struct value value = reference_to(&traveller->dice, NULL, luggage);
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &value.word, traveller->has_conservative_stack ? 0 : 1);
    if (traveller->has_conservative_stack) {
        uintptr_t *volatile on_stack = luggage;
        lgc_blocking_call(thread, lock_island, island);
        luggage = on_stack;
    } else {
        lgc_blocking_begin(thread);
        lock_island(island);
        lgc_blocking_end(thread);
        luggage = object_of(value);
    }
    lgc_frame_pop(thread, &frame);
    REQUIRE(!luggage || luggage[LABEL_WORD] == label, "a blocked thread has lost its object");
}

static void *travel(void *data)
{
    struct traveller *traveller = data;
    attach_traveller(traveller);
    for (uint64_t i = 0; i < settings.visits; i++) {
        struct island *island = islands[below(&traveller->dice, settings.islands)];
        wait_for_island(traveller, island);
        visit(island, traveller->thread, traveller->has_conservative_stack);
        pthread_mutex_unlock(&island->lock);
        if (one_in(&traveller->dice, 4)) {
            lgc_detach(traveller->thread);
            attach_traveller(traveller);
        }
    }
    if (one_in(&traveller->dice, 2))
        lgc_detach(traveller->thread);
    return NULL;
}

static void build_islands(void)
{
    lgc_thread *thread = lgc_attach(0);
    REQUIRE(thread, "the first thread could not attach");
    shapes_define(thread);
    islands = shadow_memory(settings.islands * sizeof *islands);
    for (uint64_t i = 0; i < settings.islands; i++)
        islands[i] = island_new(thread, i);
    lgc_detach(thread);
}

static void run_travellers(void)
{
    struct traveller *travellers = shadow_memory(settings.threads * sizeof *travellers);
    for (uint64_t i = 0; i < settings.threads; i++) {
        travellers[i].dice = dice_for(settings.seed, ~i);
        REQUIRE(pthread_create(&travellers[i].system_thread, NULL, travel, &travellers[i]) == 0, "no thread");
    }
    for (uint64_t i = 0; i < settings.threads; i++)
        pthread_join(travellers[i].system_thread, NULL);
    free(travellers);
}

/* A run in which too little happened proves nothing. */
static void judge_coverage(void)
{
    lgc_heap heap;
    lgc_statistics statistics;
    lgc_get_heap(&heap, sizeof heap);
    lgc_get_statistics(&statistics, sizeof statistics);
    printf("cycles=%" PRIu64 " ", statistics.cycles);
    tallies_print();
    REQUIRE(tallies.moved >= settings.min_moved, "too few objects moved");
    REQUIRE(tallies.failures >= settings.min_failures, "too few allocations failed");
    REQUIRE(statistics.cycles >= settings.min_cycles, "too few collections ran");
    if (!heap.collects) {
        REQUIRE(tallies.moved + tallies.cleared + tallies.queued == 0, "something was collected");
        return;
    }
    /* run_seeds.py judges these short runs together. */
    if (settings.shelves)
        return;
    REQUIRE(tallies.cleared > 0 && tallies.queued > 0, "nothing was cleared, or nothing queued");
    REQUIRE(settings.conservative || tallies.exact_audits > 0, "no audit was exact");
}

int main(int argc, char **argv)
{
    settings_read(argc - 1, argv + 1);
    lgc_setup setup = {.tagging = tagging_of_run(), .barriers = settings.card_barrier ? LGC_BARRIER_CARD : 0};
    REQUIRE(lgc_start(&setup, sizeof setup, NULL), "the collector did not start");
    barriers_init();
    watch_cycles();
    build_islands();
    run_travellers();
    judge_coverage();
    return EXIT_SUCCESS;
}
