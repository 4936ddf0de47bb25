#include "support/batch.h"

#include "support/assertions.h"
#include "support/process.h"

enum {
    TARGET_FILL = 0xA5
};

struct batch {
    size_t count;
    struct {
        GC_hidden_pointer link;
        bool is_target;
    } members[BATCH];
};

struct batch *batch_new(void)
{
    return unscanned_memory(sizeof(struct batch));
}

void *batch_watch(struct batch *batch, void *object)
{
    assert_non_null(object);
    assert_true(batch->count < BATCH);
    GC_hidden_pointer *link = &batch->members[batch->count++].link;
    *link = GC_HIDE_POINTER(object);
    assert_int_equal(GC_general_register_disappearing_link((void **)link, GC_base(object)), GC_SUCCESS);
    return object;
}

void *batch_target(struct batch *batch)
{
    void *target = batch_watch(batch, GC_malloc(TARGET_BYTES));
    batch->members[batch->count - 1].is_target = true;
    return memset(target, TARGET_FILL, TARGET_BYTES);
}

struct batch *batch_displaced_in(void **slots, size_t offset)
{
    struct batch *batch = batch_new();
    for (size_t i = 0; i < BATCH; i++)
        slots[i] = (char *)batch_target(batch) + offset;
    return batch;
}

struct batch *batch_in(void **slots)
{
    return batch_displaced_in(slots, 0);
}

struct batch *batch_dropped(void)
{
    return batch_in(unscanned_memory(BATCH * sizeof(void *)));
}

void *batch_member(const struct batch *batch, size_t index)
{
    GC_hidden_pointer link = batch->members[index].link;
    return link ? GC_REVEAL_POINTER(link) : NULL;
}

size_t batch_survivors(const struct batch *batch)
{
    size_t survivors = 0;
    for (size_t i = 0; i < batch->count; i++)
        survivors += batch->members[i].link != 0;
    return survivors;
}

void check_kept(const struct batch *batch, const char *file, int line)
{
    collect();
    make_garbage(64 * KIB);
    collect();
    _assert_true(batch->count > 0, "the batch has members", file, line);
    _assert_int_equal(batch_survivors(batch), batch->count, file, line);
    for (size_t i = 0; i < batch->count; i++)
        if (batch->members[i].is_target)
            check_filled(batch_member(batch, i), TARGET_FILL, TARGET_BYTES, file, line);
}

void check_reclaimed(const struct batch *batch, const char *file, int line)
{
    collect_times(2);
    _assert_int_equal(batch->count, BATCH, file, line);
    _assert_in_range(batch_survivors(batch), 0, FEW, file, line);
}
