#include "management/harness/test.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <stdlib.h>

const bool door_is_precise = false;

static GC_push_other_roots_proc push_earlier_roots;

static void push_kept(void)
{
    if (push_earlier_roots)
        push_earlier_roots();
    if (kept.count)
        GC_push_all(kept.objects, kept.objects + kept.count);
}

void door_start(const char *options)
{
    setenv("LUCIDGC_OPTIONS", options, 1);
    GC_INIT();
    GC_allow_register_threads();
    GC_set_warn_proc(GC_ignore_warn_proc);
    push_earlier_roots = GC_get_push_other_roots();
    GC_set_push_other_roots(push_kept);
}

void door_attach(void)
{
    struct GC_stack_base base;
    assert_int_equal(GC_get_stack_base(&base), GC_SUCCESS);
    assert_int_equal(GC_register_my_thread(&base), GC_SUCCESS);
}

void door_detach(void)
{
    GC_unregister_my_thread();
}

/* A signal stops the thread wherever it is. */
void door_poll(void)
{
}

/* The collector adds a byte to each request. */
struct blob *door_try_blob(size_t bytes)
{
    return GC_malloc_atomic(bytes - 1);
}

struct node *door_try_node(void)
{
    return GC_malloc(sizeof(struct node) - 1);
}

lgc_type door_blob_type(void)
{
    return 0;
}
