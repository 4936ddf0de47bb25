/* This door's part in the management interface. */
#include "api/management.h"
#include "boehm/allocation.h"
#include "boehm/classes.h"

void door_require_start(const char *function)
{
    (void)function;
    door_start();
}

void door_review_settings(void)
{
    allocation_set_padding(heap_settings.padding_bytes);
    if (door.threads_enabled)
        GC_parallel = (int)collector_marker_limit() - 1;
}

static const struct span *span_of_object(const char *function, const void *object)
{
    REQUIRE_IN(function, object && cell_around(object) == object, "%p is not the start of an object", object);
    return span_of(object);
}

size_t lgc_object_size(const void *object)
{
    return span_of_object(__func__, object)->cell_bytes;
}

size_t lgc_object_footprint(const void *object)
{
    const struct span *span = span_of_object(__func__, object);
    return span->size_class == SIZE_CLASS_LARGE ? span_blocks(span) * BLOCK_BYTES : span->cell_bytes;
}

void lgc_set_classifier(lgc_classifier classifier, void *data)
{
    MANAGEMENT_LOCK();
    naming.classifier = classifier;
    naming.classifier_data = data;
    collector_unlock();
}
