/* What generated code needs in order to allocate, store and poll without a call.
 *
 * Allocating `size` bytes, a multiple of `alignment` from `smallest_bytes` to `largest_inline_bytes`:
 *     object = thread->cursor
 *     if object + size > thread->limit: call lgc_alloc_slow
 *     else: thread->cursor = object + size; header = type << type_shift | size; zero or set every other word
 *
 * Storing, under LGC_BARRIER_CHECKED, which is right whatever `barrier` says:
 *     card = thread->biased_cards + (slot >> LGC_CARD_SHIFT)
 *     if header & thread->barrier_mask and the byte at card != thread->quiet_card: call lgc_store_slow
 *     else: store
 * Under LGC_BARRIER_CARD: store, then card_table[(slot - heap_base) >> card_shift] = dirty_card
 * Under LGC_BARRIER_NONE: store
 * No safepoint may come between the parts of a barrier. It may read the old value, so set a new object's
 * words before any of them goes through it.
 *
 * Polling: if thread->poll != 0: call lgc_safepoint_slow
 *
 * The thread's members may change at any safepoint, and what is below never does. */
#ifndef LUCIDGC_JIT_H
#define LUCIDGC_JIT_H

#include "base.h"

typedef enum lgc_barrier {
    LGC_BARRIER_NONE = 0,
    LGC_BARRIER_CHECKED = 1, /* what lgc_store does; it serves every policy */
    LGC_BARRIER_CARD = 2,    /* an unconditional card mark; metronome needs more */
} lgc_barrier;

typedef struct lgc_jit_info {
    /* An lgc_barrier: none if the policy needs none, else one of those in lgc_setup, the checked one first.
     */
    unsigned barrier;
    char *heap_base;

    /* All zero if the policy has no card table. */
    uint8_t *card_table;
    size_t card_bytes;
    unsigned card_shift;
    unsigned dirty_card;

    /* False in a program that uses Boehm's interface, and the rest is then zero. */
    bool has_inline_allocation;
    size_t alignment;
    size_t smallest_bytes;
    size_t largest_inline_bytes; /* less while the allocation statistics are on, which must see the rest */
    unsigned type_shift;

    /* Of the members of lgc_thread. */
    size_t cursor_offset;
    size_t limit_offset;
    size_t frames_offset;
    size_t barrier_mask_offset;
    size_t biased_cards_offset;
    size_t quiet_card_offset;
    size_t poll_offset;
} lgc_jit_info;

LGC_API void lgc_get_jit_info(lgc_jit_info *info, size_t info_bytes);

#endif
