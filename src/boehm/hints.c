/* Settings that have no meaning here. They are kept for their getters; docs/compatibility.md says why. */
#include "boehm/door.h"

int GC_java_finalization = 1;
int GC_use_entire_heap;
int GC_full_freq = 19;
unsigned long GC_time_limit = GC_TIME_UNLIMITED;

/* Boehm's private state. Programs name it only to leave it out of their roots. */
char GC_arrays[BOEHM_ARRAYS_BYTES];

/* Always empty, which sends a program that pops from them to GC_generic_malloc. */
static void *free_lists[4][BOEHM_LARGEST_SMALL_GRANULES + 1];
void **const GC_aobjfreelist_ptr = free_lists[KIND_POINTER_FREE];
void **const GC_objfreelist_ptr = free_lists[KIND_NORMAL];
void **const GC_uobjfreelist_ptr = free_lists[KIND_UNCOLLECTABLE];
void **const GC_auobjfreelist_ptr = free_lists[KIND_POINTER_FREE_UNCOLLECTABLE];

static struct {
    unsigned long time_limit_ns;
    int rate;
    int max_prior_attempts;
    int manual_vdb_allowed;
} hints = {.rate = 10, .max_prior_attempts = 1};

DEFINE_ACCESSORS(java_finalization, int, GC_java_finalization)
DEFINE_ACCESSORS(full_freq, int, GC_full_freq)
DEFINE_ACCESSORS(time_limit, unsigned long, GC_time_limit)
DEFINE_ACCESSORS(rate, int, hints.rate)
DEFINE_ACCESSORS(max_prior_attempts, int, hints.max_prior_attempts)
DEFINE_ACCESSORS(manual_vdb_allowed, int, hints.manual_vdb_allowed)

void GC_set_time_limit_tv(struct GC_timeval_s limit)
{
    GC_time_limit = limit.tv_ms;
    hints.time_limit_ns = limit.tv_nsec;
}

struct GC_timeval_s GC_get_time_limit_tv(void)
{
    return (struct GC_timeval_s){GC_time_limit, hints.time_limit_ns};
}

void GC_change_stubborn(const void *object)
{
    (void)object;
}

void GC_end_stubborn_change(const void *object)
{
    (void)object;
}

void GC_set_handle_fork(int mode)
{
    (void)mode;
}

void GC_register_altstack(void *stack, GC_word stack_bytes, void *alternate_stack, GC_word alternate_bytes)
{
    (void)stack;
    (void)stack_bytes;
    (void)alternate_stack;
    (void)alternate_bytes;
}

void GC_push_finalizer_structures(void)
{
}
