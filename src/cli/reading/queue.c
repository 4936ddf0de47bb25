#include "cli/reading/queue.h"

#include "cli/command.h"

#include <stdlib.h>

void queue_push(struct queue *queue, void *item)
{
    if (queue->count == queue->capacity) {
        queue->capacity = 2 * queue->capacity + 1;
        queue->items = resized(queue->items, queue->capacity, sizeof *queue->items);
    }
    size_t hole = queue->count++;
    for (; hole > 0 && queue->precedes(item, queue->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        queue->items[hole] = queue->items[(hole - 1) / 2];
    queue->items[hole] = item;
}

void *queue_pop(struct queue *queue)
{
    void **items = queue->items;
    void *first = items[0];
    void *last = items[--queue->count];
    size_t hole = 0;
    for (size_t child = 1; child < queue->count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < queue->count && queue->precedes(items[child + 1], items[child]))
            child++;
        if (!queue->precedes(items[child], last))
            break;
        items[hole] = items[child];
    }
    items[hole] = last;
    return first;
}

void queue_free(struct queue *queue)
{
    free(queue->items);
}
