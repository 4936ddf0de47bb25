#include "barriers.h"

#include "island.h"
#include "run.h"

/* Where the library keeps them, which only a runtime that cheats need know. */
enum {
    TARGET_WORD = 1,
    VALUE_WORD = 3,
};

static lgc_jit_info jit;

void barriers_init(void)
{
    lgc_get_jit_info(&jit, sizeof jit);
    REQUIRE(!settings.card_barrier || jit.barrier == LGC_BARRIER_CARD, "there are no cards to mark");
}

enum barrier barrier_for_field(struct island *island)
{
    if (island->omitted >= BARRIER_STORE && island->omitted <= BARRIER_WILL_CHANGE)
        return island->omitted;
    if (one_in(&island->dice, 2))
        return BARRIER_STORE;
    return (enum barrier)(BARRIER_COPY + below(&island->dice, BARRIER_WILL_CHANGE + 1 - BARRIER_COPY));
}

static void swap_in(lgc_thread *thread, void *object, void **slot, void *word)
{
    void *old = *slot;
    void *wrong = (void *)((uintptr_t)old ^ 8);
    REQUIRE(lgc_compare_and_swap(thread, object, slot, wrong, word) == old && *slot == old,
            "a swap succeeded that should have failed");
    REQUIRE(lgc_compare_and_swap(thread, object, slot, old, word) == old, "a swap failed");
}

static void store_and_mark_card(void **slot, void *word)
{
    __atomic_store_n(slot, word, __ATOMIC_RELEASE);
    __atomic_store_n(&jit.card_table[(size_t)((char *)slot - jit.heap_base) >> jit.card_shift],
                     (uint8_t)jit.dirty_card, __ATOMIC_RELEASE);
}

void barrier_store(struct island *island, enum barrier barrier, void *object, void **slot, void *word)
{
    lgc_thread *thread = island->thread;
    if (barrier == island->omitted) {
        *slot = word;
    } else if (barrier == BARRIER_STORE && settings.card_barrier) {
        store_and_mark_card(slot, word);
    } else if (barrier == BARRIER_STORE) {
        lgc_store(thread, object, slot, word);
    } else if (barrier == BARRIER_COPY) {
        lgc_copy(thread, object, slot, &word, 1);
    } else if (barrier == BARRIER_FILL) {
        lgc_fill(thread, object, slot, word, 1);
    } else if (barrier == BARRIER_SWAP) {
        swap_in(thread, object, slot, word);
    } else {
        lgc_will_change(thread, object);
        *slot = word;
    }
}

void barrier_set_handle(struct island *island, lgc_handle *handle, void *word)
{
    if (island->omitted == BARRIER_HANDLE)
        *(void **)handle = word;
    else
        lgc_handle_set(island->thread, handle, word);
}

void barrier_set_value(struct island *island, void *ephemeron, void *word)
{
    if (island->omitted == BARRIER_SET_VALUE)
        ((void **)ephemeron)[VALUE_WORD] = word;
    else
        lgc_ephemeron_set_value(island->thread, ephemeron, word);
}

void *barrier_read_target(struct island *island, void *reference)
{
    return island->omitted == BARRIER_READ ? ((void **)reference)[TARGET_WORD]
                                           : lgc_reference_get(island->thread, reference);
}

void *barrier_read_value(struct island *island, void *ephemeron)
{
    return island->omitted == BARRIER_READ ? ((void **)ephemeron)[VALUE_WORD]
                                           : lgc_ephemeron_value(island->thread, ephemeron);
}
