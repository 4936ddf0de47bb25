#include "precise_edges/open_cycle.h"

#include "model/random.h"

#include <stdlib.h>

/* Less than collect-every, so that no stage is passed unseen. */
#define STEP_BYTES (8 * KIB)

enum {
    STAGE_FACTOR = 4
};

struct seen seen;
struct vector **shelves;

static void note(const lgc_event *event, void *unused)
{
    (void)unused;
    static uint64_t open_id;
    if (event->kind == LGC_EVENT_PAUSE_START) {
        seen.pauses++;
    } else if (event->kind == LGC_EVENT_CYCLE_HALTED) {
        assert_int_equal(event->cycle->id, open_id);
        assert_at_least(strlen(event->name), 1);
        seen.halted++;
    } else if (event->kind == LGC_EVENT_CYCLE_END && event->cycle->id == open_id) {
        seen.completed += event->cycle->cause != LGC_CAUSE_COMPLETION;
        seen.is_open = false;
    } else if (event->phase == LGC_PHASE_CONCURRENT_MARK) {
        open_id = event->cycle->id;
        seen.is_open = true;
        seen.is_marking = event->kind == LGC_EVENT_PHASE_START;
    }
}

void build_shelves(void)
{
    /* So that the hook sees every cycle from its start. */
    collect();
    assert_non_null(lgc_hook_add(LGC_ALL_EVENTS & ~LGC_EVENT_BIT(LGC_EVENT_ALLOCATION_SAMPLED) &
                                     ~LGC_EVENT_BIT(LGC_EVENT_ALLOCATION_IN_RANGE),
                                 note, NULL));
    shelves = keep(new_vector(SHELVES));
    struct vector **shelf = keep(NULL);
    for (size_t number = 0; number < PARCELS; number++) {
        if (number % SHELF_PARCELS == 0) {
            *shelf = new_vector(SHELF_PARCELS);
            set_item(shelves, number / SHELF_PARCELS, *shelf);
        }
        set_item(shelf, number % SHELF_PARCELS, new_pair(number));
    }
    *shelf = NULL;
    collect();
    seen.completed = seen.halted = 0;
}

void assert_parcels(void)
{
    bool is_found[PARCELS] = {false};
    for (size_t i = 0; i < PARCELS; i++) {
        const struct vector *shelf = (*shelves)->items[i / SHELF_PARCELS];
        const struct pair *parcel = shelf->items[i % SHELF_PARCELS];
        assert_int_equal(lgc_type_of(parcel), pair_type);
        assert_at_most(parcel->number, PARCELS - 1);
        assert_false(is_found[parcel->number]);
        is_found[parcel->number] = true;
    }
}

void swap_parcels(size_t count)
{
    static struct random random = {1};
    for (size_t i = 0; i < count; i++) {
        struct vector *here = (*shelves)->items[random_below(&random, SHELVES)];
        struct vector *there = (*shelves)->items[random_below(&random, SHELVES)];
        size_t index = random_below(&random, SHELF_PARCELS);
        void *parcel = here->items[index];
        set_item(&here, index, there->items[index]);
        set_item(&there, index, parcel);
    }
}

static void take_step(void)
{
    new_bytes(STEP_BYTES);
}

void close_cycle(void)
{
    while (seen.is_open)
        take_step();
}

void open_cycle(void)
{
    close_cycle();
    while (!seen.is_open)
        take_step();
}

void complete_cycle(void)
{
    close_cycle();
    for (size_t before = seen.completed; seen.completed == before;)
        take_step();
}

void at_every_stage(void (*action)(void))
{
    bool is_last = false;
    for (size_t steps = 0; !is_last; steps = steps * STAGE_FACTOR + 2) {
        open_cycle();
        for (size_t i = 0; i < steps && seen.is_marking; i++)
            take_step();
        is_last = !seen.is_marking;
        swap_parcels(8);
        action();
        close_cycle();
        assert_parcels();
    }
}

bool is_under(const char *policy)
{
    return strcmp(heap_now().policy, policy) == 0;
}
