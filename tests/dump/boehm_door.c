#define GC_THREADS
#include "door.h"

#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <gc/gc_typed.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#define STAMP UINT64_C(0x5EC2E75EC2E70000)
#define FIBER_BYTES ((size_t)16 * 1024)

void *plain_array[8];
static __thread void *volatile thread_local_value;
static sem_t has_started;
static bool has_dumped_on_fiber;

/* In malloc's memory, which is no root. */
static struct {
    void *registered, *pushed, *pushed_eagerly, *set_by_bit, *link;
} * outside;

static const char *classify(const void *object, size_t bytes, int kind, void *data)
{
    (void)bytes;
    (void)kind;
    (void)data;
    uint64_t shape = *(const uint64_t *)object - STAMP;
    return shape < SHAPE_COUNT ? shape_names[shape] : NULL;
}

void door_start(void)
{
    GC_INIT();
    GC_set_warn_proc(GC_ignore_warn_proc);
    lgc_set_classifier(classify, NULL);
}

/* The compiler takes an object that the program never reads for one that nobody does. */
static struct node *stamp(struct node *node, enum shape shape)
{
    if (node)
        *(volatile uint64_t *)&node->header = STAMP + shape;
    return node;
}

void *door_new(enum shape shape, size_t bytes)
{
    return stamp(GC_MALLOC(bytes), shape);
}

static struct node *node_of(enum shape shape)
{
    return door_new(shape, sizeof(struct node));
}

void door_store(void *object, void *slot, void *value)
{
    (void)object;
    *(void **)slot = value;
}

static void *work(void *unused)
{
    pthread_setname_np(pthread_self(), "worker");
    struct node *volatile held = node_of(PLANTED);
    sem_post(&has_started);
    while (held) {
        held->left = node_of(GARBAGE);
        usleep(100);
    }
    return unused;
}

void door_start_worker(void)
{
    pthread_t thread;
    sem_init(&has_started, 0, 0);
    pthread_create(&thread, NULL, work, NULL);
    while (sem_wait(&has_started) != 0)
        continue;
}

static void push_roots(void)
{
    GC_push_all(&outside->pushed, &outside->pushed + 1);
    GC_push_all_eager(&outside->pushed_eagerly, &outside->pushed_eagerly + 1);
    GC_set_mark_bit(outside->set_by_bit);
}

static struct GC_ms_entry *mark_hidden(GC_word *object, struct GC_ms_entry *top, struct GC_ms_entry *limit,
                                       GC_word environment)
{
    (void)environment;
    return GC_MARK_AND_PUSH(GC_REVEAL_POINTER(((struct node *)object)->left), top, limit, NULL);
}

static void finalize(void *object, void *data)
{
    (void)object;
    (void)data;
}

static void plant_objects(void)
{
    plain_array[1] = node_of(PLANTED);
    plain_array[2] = (char *)node_of(PLANTED) + 24;

    GC_word bitmap = 1 << 1;
    struct node *typed =
        stamp(GC_malloc_explicitly_typed(sizeof *typed, GC_make_descriptor(&bitmap, 4)), RED);
    plain_array[3] = typed;
    typed->left = node_of(PLANTED);
    typed->right = node_of(GARBAGE);

    unsigned kind = GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(mark_hidden), 0), 0, 1);
    struct node *hiding = stamp(GC_generic_malloc(sizeof *hiding, (int)kind), GREEN);
    plain_array[4] = hiding;
    hiding->left = (void *)GC_HIDE_POINTER(node_of(PLANTED));

    struct node *atomic = stamp(GC_MALLOC_ATOMIC(sizeof *atomic), BLUE);
    plain_array[5] = atomic;
    atomic->left = node_of(GARBAGE);
}

static __attribute__((noinline)) void plant(void)
{
    outside = calloc(1, sizeof *outside);
    GC_add_roots(&outside->registered, &outside->registered + 1);
    outside->registered = node_of(PLANTED);
    outside->pushed = node_of(PLANTED);
    outside->pushed_eagerly = node_of(PLANTED);
    outside->set_by_bit = node_of(PLANTED);
    GC_set_push_other_roots(push_roots);
    outside->link = node_of(GARBAGE);
    GC_general_register_disappearing_link(&outside->link, outside->link);
    thread_local_value = node_of(PLANTED);
    stamp(GC_MALLOC_UNCOLLECTABLE(sizeof(struct node)), PLANTED);
    plant_objects();
    GC_register_finalizer(plain_array[1], finalize, node_of(PLANTED), NULL, NULL);
    GC_register_finalizer(node_of(PLANTED), finalize, NULL, NULL, NULL);
    plain_array[6] = node_of(GARBAGE);
    GC_FREE(plain_array[6]);
}

/* The address sanitizer would put an unwiped gap above the array. */
static __attribute__((noinline, no_sanitize_address)) void wipe_stack(void)
{
    char area[16 * 1024];
    explicit_bzero(area, sizeof area);
}

void door_plant(void)
{
    plant();
    wipe_stack();
}

/* A mark bit that a dump had left set would keep the next cycle from scanning the object. */
static bool is_intact(void)
{
    struct node *node = outside->set_by_bit;
    plain_array[7] = node;
    node->left = node_of(PLANTED);
    GC_set_push_other_roots(NULL);
    wipe_stack();
    GC_gcollect();
    return GC_is_marked(node->left);
}

static void run_fiber(void)
{
    struct node *volatile held = node_of(PLANTED);
    held->left = NULL;
    has_dumped_on_fiber = lgc_write_dump("running", NULL);
}

/* The stack is an object, which changes while the dump is written. */
static bool dump_on_fiber(void)
{
    ucontext_t own, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = leak_list = door_new(TABLE, FIBER_BYTES), .ss_size = FIBER_BYTES};
    fiber.uc_link = &own;
    makecontext(&fiber, run_fiber, 0);
    ((struct node *)leak_list)->left = node_of(RED);
    return swapcontext(&own, &fiber) == 0 && has_dumped_on_fiber;
}

bool door_run(const char *step)
{
    return strcmp(step, "fiber") == 0 ? dump_on_fiber() : strcmp(step, "intact") == 0 && is_intact();
}
