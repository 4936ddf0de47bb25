#include "cli/census/references.h"

#include "cli/census/history.h"
#include "cli/census/labels.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Bounds the memory at 50 MB. The collector writes the most frequent first. */
    MOST_REFERENCES = 1024 * 1024,
};

static void accept_pending(struct references *references)
{
    if (!references->pending.count)
        return;
    struct reference_batch spare = references->last;
    references->last = references->pending;
    references->pending = spare;
    references->pending.count = 0;
}

void references_add(struct references *references, const struct jfr_event *event,
                    const struct recorded_run *run)
{
    struct reference_batch *batch = &references->pending;
    int64_t gc_id = event_amount(event->fields, "gcId");
    if (gc_id != batch->gc_id)
        accept_pending(references);
    batch->gc_id = gc_id;
    references->may_be_cut_off = run->is_cut_off;
    if (batch->count == MOST_REFERENCES)
        return;
    if (batch->count == batch->capacity) {
        batch->capacity = 2 * batch->capacity + 1;
        batch->all = resized(batch->all, batch->capacity, sizeof *batch->all);
    }
    batch->all[batch->count++] = (struct reference){
        .from = label_of_class(jfr_field(event->fields, "from"), run),
        .to = label_of_class(jfr_field(event->fields, "to"), run),
        .count = bounded_sum(0, event_amount(event->fields, "count")),
    };
}

static int by_count(const void *left, const void *right)
{
    const struct reference *first = left, *second = right;
    int order = (first->count < second->count) - (first->count > second->count);
    order = order ? order : strcmp(first->from, second->from);
    return order ? order : strcmp(first->to, second->to);
}

void references_finish(struct references *references)
{
    if (!references->may_be_cut_off)
        accept_pending(references);
    references->pending.count = 0;
    if (references->last.count)
        qsort(references->last.all, references->last.count, sizeof *references->last.all, by_count);
}

void references_clear(struct references *references)
{
    free(references->last.all);
    free(references->pending.all);
    *references = (struct references){0};
}
