#include "door.h"

#include <lucidgc/lucidgc.h>
#include <stdlib.h>

struct node {
    lgc_header header;
    struct node *next;
};

static lgc_type node_type;
static lgc_queue *queue;
static size_t finalized_count;
static size_t reference_counts[REFERENCE_KIND_COUNT];

static struct {
    struct node *kept;
    void *references[REFERENCE_KIND_COUNT][MOST_REFERENCES];
} roots;

void door_start(void)
{
    static const lgc_field fields[] = {LGC_FIELD(struct node, next)};
    const lgc_type_info info = {
        .name = "node", .bytes = sizeof(struct node), .fields = fields, .field_count = 1};
    if (!lgc_start(NULL, 0, NULL))
        exit(EXIT_FAILURE);
    lgc_thread *thread = lgc_attach(0);
    node_type = lgc_type_define(thread, &info, sizeof info, NULL);
    queue = lgc_queue_new(thread);
    lgc_roots_add_slots(thread, "client", &roots, sizeof roots / sizeof(void *));
}

bool door_allocate(size_t bytes)
{
    return lgc_alloc(lgc_this_thread(), node_type, bytes) != NULL;
}

bool door_keep(size_t bytes)
{
    struct node *node = lgc_alloc(lgc_this_thread(), node_type, bytes);
    if (!node)
        return false;
    node->next = roots.kept;
    roots.kept = node;
    return true;
}

void door_drop(void)
{
    roots.kept = NULL;
}

void door_thin_out(size_t keep_one_in)
{
    for (struct node *node = roots.kept; node; node = node->next)
        for (size_t i = 1; i < keep_one_in && node->next; i++)
            lgc_store(lgc_this_thread(), node, &node->next, node->next->next);
}

size_t door_count_kept(void)
{
    size_t count = 0;
    for (const struct node *node = roots.kept; node; node = node->next)
        count++;
    return count;
}

void door_collect(void)
{
    lgc_collect(LGC_CAUSE_EXPLICIT);
}

void door_add_reference(enum reference_kind kind)
{
    lgc_thread *thread = lgc_this_thread();
    void *target = lgc_alloc(thread, node_type, sizeof(struct node));
    if (kind == FINAL_REFERENCE)
        lgc_queue_register(thread, queue, target);
    else
        roots.references[kind][reference_counts[kind]++] =
            kind == WEAK_REFERENCE ? lgc_weak_new(thread, target) : lgc_soft_new(thread, target);
}

size_t door_count_cleared(enum reference_kind kind)
{
    lgc_thread *thread = lgc_this_thread();
    while (lgc_queue_take(thread, queue))
        finalized_count++;
    size_t count = kind == FINAL_REFERENCE ? finalized_count : 0;
    for (size_t i = 0; i < reference_counts[kind]; i++)
        count += !lgc_reference_get(thread, roots.references[kind][i]);
    return count;
}

void door_attach(void)
{
    lgc_attach(0);
}

void door_detach(void)
{
    lgc_detach(lgc_this_thread());
}

void door_block(void *(*body)(void *data), void *data)
{
    lgc_blocking_call(lgc_this_thread(), body, data);
}
