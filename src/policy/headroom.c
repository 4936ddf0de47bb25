#include "policy/headroom.h"

#include "heap/heap.h"
#include "os/clock.h"
#include "os/resources.h"

/* Asking takes some tens of system calls, which a small program should not pay for. */
#define FIRST_REVIEW_BYTES (4 * MIB)
#define REVIEW_INTERVAL_NS (1 * NS_PER_S)
/* Near the limit, what the rest of the process takes meanwhile matters. */
#define NEAR_REVIEW_INTERVAL_NS (20 * NS_PER_MS)
#define NEAR_DIVISOR 4

/* Of what the rest of the process leaves. The remainder is for mark bytes, stacks and malloc to grow into. */
enum {
    HEAP_SHARE_PERCENT = 75
};

static struct {
    size_t bytes;
    struct os_memory_use others; /* the rest of the process, when the system last told */
    size_t next_review_bytes;
    uint64_t next_review_ns;
} headroom = {.bytes = SIZE_MAX, .next_review_bytes = FIRST_REVIEW_BYTES, .next_review_ns = UINT64_MAX};

void headroom_review(size_t heap_bytes)
{
    if (heap_bytes >= headroom.next_review_bytes || os_now_ns() >= headroom.next_review_ns)
        headroom_review_now(heap_bytes);
}

void headroom_review_now(size_t heap_bytes)
{
    struct os_memory_use use = os_memory_use();
    size_t heap_resident_bytes = (block_counts.used + block_counts.dirty_free) * BLOCK_BYTES;
    if (use.mapped_bytes)
        headroom.others = (struct os_memory_use){excess(use.mapped_bytes, space.bytes),
                                                 excess(use.anonymous_resident_bytes, heap_resident_bytes)};
    size_t memory_bytes = excess(os_memory_limit_bytes(), headroom.others.anonymous_resident_bytes);
    size_t address_bytes = excess(os_address_limit_bytes(), headroom.others.mapped_bytes);
    headroom.bytes = min_size(memory_bytes, address_bytes) / 100 * HEAP_SHARE_PERCENT;
    bool near = heap_bytes > headroom.bytes / NEAR_DIVISOR;
    headroom.next_review_bytes =
        max_size(heap_bytes + (near ? heap_bytes / 16 : heap_bytes), FIRST_REVIEW_BYTES);
    headroom.next_review_ns = os_now_ns() + (near ? NEAR_REVIEW_INTERVAL_NS : REVIEW_INTERVAL_NS);
}

size_t headroom_bytes(void)
{
    return headroom.bytes;
}
