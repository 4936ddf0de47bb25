/* A priority queue, for putting back in order what a recording has out of order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A binary heap. Empty when only `precedes` is set. */
struct queue {
    bool (*precedes)(const void *item, const void *other);
    void **items;
    size_t count;
    size_t capacity;
};

void queue_push(struct queue *queue, void *item);
/* The queue is not empty. */
void *queue_pop(struct queue *queue);
void queue_free(struct queue *queue);
