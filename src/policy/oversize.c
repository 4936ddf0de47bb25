#include "policy/oversize.h"

#include "heap/blocks.h"
#include "policy/sizing.h"

/* Having to grow within this many cycles of shrinking shows that the program's needs come and go.
 * The next shrinking then waits longer, by up to the same number. */
enum {
    REGRET_CYCLES = 32
};

static struct {
    /* Of the cycles in a row that have found the heap too large. */
    size_t cycles;
    size_t largest_ample_bytes;

    size_t cycles_left_to_regret;
    size_t extra_patience;
} oversize;

size_t oversize_review(size_t ample_bytes, bool requested)
{
    if (oversize.cycles_left_to_regret && !--oversize.cycles_left_to_regret)
        oversize.extra_patience = 0;
    if (!sizing_rules.shrink_patience || block_counts.capacity * BLOCK_BYTES <= ample_bytes) {
        oversize.cycles = 0;
        return SIZE_MAX;
    }
    oversize.largest_ample_bytes = max_size(oversize.cycles ? oversize.largest_ample_bytes : 0, ample_bytes);
    oversize.cycles += requested ? 2 + oversize.extra_patience : 1;
    if (oversize.cycles < sizing_rules.shrink_patience + oversize.extra_patience)
        return SIZE_MAX;
    oversize.cycles = 0;
    oversize.cycles_left_to_regret = REGRET_CYCLES;
    return oversize.largest_ample_bytes;
}

void oversize_note_growth(void)
{
    if (oversize.cycles_left_to_regret)
        oversize.extra_patience = min_size(2 * oversize.extra_patience + 2, REGRET_CYCLES);
    oversize.cycles_left_to_regret = 0;
}
