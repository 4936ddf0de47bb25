#include "door.h"

#include <lucidgc/lucidgc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lgc_type types[SHAPE_COUNT];
static sem_t has_started;
static void *weak_ones[6];
static void *called_back, *guessed, *fiber_value;

void door_start(void)
{
    static const lgc_field fields[] = {LGC_FIELD(struct node, left), LGC_FIELD(struct node, right),
                                       LGC_FIELD(struct node, other)};
    if (!lgc_start(NULL, 0, NULL))
        exit(2);
    lgc_thread *thread = lgc_attach(0);
    for (enum shape shape = 0; shape < SHAPE_COUNT; shape++) {
        lgc_type_info node = {.bytes = sizeof(struct node), .fields = fields, .field_count = 3};
        lgc_type_info table = {.bytes = sizeof(struct table),
                               .element_bytes = sizeof(void *),
                               .element_fields = lgc_value_element,
                               .element_field_count = 1};
        lgc_type_info info = shape == TABLE ? table : node;
        info.name = shape_names[shape];
        types[shape] = lgc_type_define(thread, &info, sizeof info, NULL);
    }
    lgc_roots_add_slots(thread, "known_graph", &known_graph, 1);
    lgc_roots_add_slots(thread, "leak_list", &leak_list, 1);
}

void *door_new(enum shape shape, size_t bytes)
{
    return lgc_alloc(lgc_this_thread(), types[shape], bytes);
}

static void *node_of(enum shape shape)
{
    return door_new(shape, sizeof(struct node));
}

void door_store(void *object, void *slot, void *value)
{
    lgc_store(lgc_this_thread(), object, slot, value);
}

static void *work(void *is_deaf)
{
    pthread_setname_np(pthread_self(), "worker");
    lgc_thread *thread = lgc_attach(0);
    void *held = node_of(PLANTED);
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &held, 1);
    sem_post(&has_started);
    while (held) {
        if (!is_deaf) {
            node_of(GARBAGE);
            lgc_safepoint(thread);
        }
        usleep(100);
    }
    return NULL;
}

static void start_worker(void *is_deaf)
{
    pthread_t worker;
    sem_init(&has_started, 0, 0);
    lgc_blocking_begin(lgc_this_thread());
    pthread_create(&worker, NULL, work, is_deaf);
    sem_wait(&has_started);
    lgc_blocking_end(lgc_this_thread());
}

void door_start_worker(void)
{
    start_worker(NULL);
}

static void visit_one(lgc_visitor *visitor, void *slot)
{
    lgc_visit(visitor, slot, 1);
}

/* The heap is nearly empty, so nothing moves meanwhile. */
static void plant_references(lgc_thread *thread)
{
    lgc_roots_add_slots(thread, "weak \"ones\"\n\xff", weak_ones, 6);
    weak_ones[0] = lgc_weak_new(thread, node_of(GARBAGE));
    weak_ones[1] = lgc_soft_new(thread, node_of(PLANTED));
    /* The key lives only through the value. */
    struct node *value = node_of(GARBAGE);
    door_store(value, &value->left, node_of(GARBAGE));
    weak_ones[2] = lgc_ephemeron_new(thread, value->left, value);
    /* The value of one is the key of the other. */
    leak_list = node_of(RED);
    void *second_key = node_of(GREEN);
    weak_ones[3] = lgc_ephemeron_new(thread, leak_list, second_key);
    weak_ones[4] = lgc_ephemeron_new(thread, second_key, node_of(PLANTED));
    weak_ones[5] = lgc_weak_new(thread, leak_list);
}

static void plant_in_types(lgc_thread *thread)
{
    static const lgc_field pair[] = {{"key", 0}, {"value", sizeof(void *)}};
    lgc_type_info info = {.name = "Map",
                          .bytes = sizeof(struct table),
                          .element_bytes = 2 * sizeof(void *),
                          .element_fields = pair,
                          .element_field_count = 2,
                          .loader = lgc_loader_new(thread, "plug-in", node_of(PLANTED), NULL)};
    struct table *map = lgc_alloc(thread, lgc_type_define(thread, &info, sizeof info, NULL), 72);
    known_graph = map;
    door_store(map, &map->items[5], node_of(PLANTED));
    fiber_value = node_of(PLANTED);
    lgc_continuation_info fiber = {.trace = visit_one, .data = &fiber_value};
    door_store(map, &map->items[0], lgc_continuation_new(thread, &fiber, sizeof fiber));
}

void door_plant(void)
{
    lgc_thread *thread = lgc_this_thread();
    lgc_handle_new(thread, node_of(PLANTED));
    lgc_pin(thread, node_of(PLANTED));
    called_back = node_of(PLANTED);
    lgc_roots_add_callback(thread, "interpreter", visit_one, &called_back);
    guessed = (char *)node_of(PLANTED) + 16;
    lgc_roots_add_conservative(thread, "foreign", &guessed, sizeof guessed);
    lgc_queue_register(thread, lgc_queue_new(thread), node_of(PLANTED));
    plant_references(thread);
    plant_in_types(thread);
}

static __attribute__((noinline)) void leave_frame_behind(void)
{
    lgc_frame *frame = malloc(sizeof *frame);
    lgc_frame_push(lgc_this_thread(), frame, NULL, 0);
    memset(frame, 0x55, sizeof *frame);
}

bool door_run(const char *step)
{
    if (strcmp(step, "deaf-worker") == 0)
        start_worker(&has_started);
    else if (strcmp(step, "dead-frame") == 0)
        leave_frame_behind();
    else
        return false;
    return true;
}
