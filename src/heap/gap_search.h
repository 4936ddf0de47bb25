/* How the precise allocator searches for gaps. The estimate of fragmentation replays that. */
#pragma once

enum {
    /* Up to this size an object takes the next gap that fits. Searching on its behalf would cost more. */
    SMALL_BYTES = 256,
    /* An object that has found no gap in this many spans gets an empty one. */
    MOST_SPANS_SEARCHED = 2,
};
