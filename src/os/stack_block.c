#include "os/stack_block.h"

#include "os/mappings.h"
#include "os/memory.h"

#include <pthread.h>

enum {
    /* glibc's descriptor of a thread has a little over 2 KB. */
    DESCRIPTOR_BYTES = 2 * KIB,
    /* It ends the thread's stack block, but for padding to the alignment of thread-local variables. */
    MOST_BYTES_ABOVE_DESCRIPTOR = 2 * OS_PAGE_BYTES,
    SMALLEST_STACK_BYTES = 16 * KIB,
};

/* pthread_getattr_np locks and allocates. What it reads is a start and a size, side by side in the thread's
 * descriptor, and they can be told by what they enclose. The first thread has none. A thread's ID and the
 * pointer after it can add up to the same end, but not to memory that is all mapped. */
bool os_find_stack_block(uintptr_t *low, uintptr_t *high)
{
    const char *descriptor = (const char *)pthread_self();
    const uintptr_t *end = (const uintptr_t *)os_readable_end(descriptor, descriptor + DESCRIPTOR_BYTES);
    for (const uintptr_t *pair = (const uintptr_t *)descriptor; pair + 2 <= end; pair++) {
        uintptr_t start = pair[0], bytes = pair[1];
        if (start >= OS_PAGE_BYTES && start < (uintptr_t)descriptor && bytes >= SMALLEST_STACK_BYTES &&
            start + bytes >= (uintptr_t)end &&
            start + bytes <= (uintptr_t)descriptor + MOST_BYTES_ABOVE_DESCRIPTOR &&
            os_is_mapped((const char *)start, descriptor)) {
            *low = start;
            *high = (uintptr_t)descriptor;
            return true;
        }
    }
    return false;
}
