#include "support/collector.h"

#include "support/assertions.h"

enum {
    WIPED_BYTES = 32 * 1024,
    LIST_CELL_BYTES = 64
};

/* The address sanitizer would put an unwiped gap above the array. */
__attribute__((no_sanitize_address)) NOINLINE void wipe_stack(void)
{
    char dead_frames[WIPED_BYTES];
    explicit_bzero(dead_frames, sizeof dead_frames);
}

void collect(void)
{
    wipe_stack();
    GC_gcollect();
}

void collect_times(int count)
{
    for (int i = 0; i < count; i++)
        collect();
}

void make_garbage(size_t bytes)
{
    for (size_t done = 0; done < bytes; done += LIST_CELL_BYTES) {
        void *object = GC_malloc(sizeof(struct list));
        assert_non_null(object);
        memset(object, 0xEE, sizeof(struct list));
    }
}

NOINLINE struct list *list_new(size_t bytes)
{
    struct list *list = NULL;
    for (size_t number = bytes / LIST_CELL_BYTES; number > 0; number--) {
        struct list *node = GC_malloc(sizeof *node);
        assert_non_null(node);
        node->next = list;
        node->number = number;
        list = node;
    }
    return list;
}

NOINLINE void assert_list_intact(const struct list *list, size_t bytes)
{
    size_t count = 0;
    for (; list; list = list->next)
        assert_int_equal(list->number, ++count);
    assert_int_equal(count, bytes / LIST_CELL_BYTES);
}
