/* Usage: scale-DOOR CASE SIZE
 * Builds something very large, and checks it after collections. Prints the heap's size at the end. */
#include "door.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALL_BYTES = sizeof(struct node),
    /* With Boehm's extra byte it fills a cell of 256. */
    WIDE_BYTES = 248,
    WIDE_LIST_NODES = 4096,
    /* Of a large object, one slot in so many holds a pointer. */
    STRIDE = 512,
    THREAD_NODES = 1000,
    THREAD_ROUNDS = 3,
    THREAD_GARBAGE_NODES = 10000,
    THREAD_STACK_BYTES = 256 * 1024,
    /* Stale words may keep so many dead objects from a conservative collector. */
    STRAGGLERS = 16,
};

static struct {
    struct vector *vector, *weak_links;
    struct node *list;
} roots;

void fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}

/* The root gets the numbers from `first` on. */
static void build_list(struct node **root, size_t first, size_t count, size_t node_bytes)
{
    *root = NULL;
    while (count--) {
        struct node *node = door_new_node(node_bytes);
        node->next = *root;
        node->number = first + count;
        *root = node;
    }
}

static void check_list(const struct node *node, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++, node = node->next)
        REQUIRE(node && node->number == first + i);
    REQUIRE(!node);
}

/* So that whatever was freed wrongly is overwritten. */
static void make_garbage(size_t count, size_t node_bytes)
{
    while (count--)
        door_new_node(node_bytes)->number = SIZE_MAX;
}

static void put_list(size_t index, size_t first, size_t count, size_t node_bytes)
{
    build_list(&roots.list, first, count, node_bytes);
    door_set(roots.vector, index, roots.list);
    roots.list = NULL;
}

/* Two thirds of the heap are alive. Replacing every list then fills the rest, twice. */
static void large_heap(size_t bytes)
{
    size_t lists = bytes / 3 * 2 / (WIDE_BYTES * WIDE_LIST_NODES);
    roots.vector = door_new_vector(lists);
    for (size_t i = 0; i < 2 * lists; i++)
        put_list(i % lists, i * WIDE_LIST_NODES, WIDE_LIST_NODES, WIDE_BYTES);
    door_collect();
    make_garbage(lists * WIDE_LIST_NODES / 8, WIDE_BYTES);
    for (size_t i = 0; i < lists; i++)
        check_list(roots.vector->items[i], (lists + i) * WIDE_LIST_NODES, WIDE_LIST_NODES);
}

/* In the second round the object is old, and what it gets is young. */
static void large_object(size_t bytes)
{
    size_t count = bytes / sizeof(void *) / STRIDE * STRIDE;
    roots.vector = door_new_vector(count);
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = STRIDE - 1; i < count; i += STRIDE)
            put_list(i, round + i, 2, SMALL_BYTES);
        door_collect();
        make_garbage(8 * count / STRIDE, SMALL_BYTES);
        for (size_t i = STRIDE - 1; i < count; i += STRIDE)
            check_list(roots.vector->items[i], round + i, 2);
    }
}

static pthread_barrier_t meeting;

static void *meet(void *unused)
{
    pthread_barrier_wait(&meeting);
    return unused;
}

static void *live_as_thread(void *first)
{
    door_enter();
    struct node *list;
    build_list(&list, (size_t)first, THREAD_NODES, SMALL_BYTES);
    for (size_t round = 0; round < THREAD_ROUNDS; round++) {
        door_block(meet, NULL);
        door_block(meet, NULL);
        make_garbage(THREAD_GARBAGE_NODES, SMALL_BYTES);
        check_list(list, (size_t)first, THREAD_NODES);
    }
    return NULL;
}

static void *join(void *thread)
{
    REQUIRE(pthread_join(*(pthread_t *)thread, NULL) == 0);
    return NULL;
}

/* All are alive at once, each with a list that only its stack holds. */
static void many_threads(size_t count)
{
    pthread_t *threads = calloc(count, sizeof *threads);
    pthread_attr_t attributes;
    REQUIRE(threads && pthread_barrier_init(&meeting, NULL, count + 1) == 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    for (size_t i = 0; i < count; i++)
        REQUIRE(pthread_create(&threads[i], &attributes, live_as_thread, (void *)(i * THREAD_NODES)) == 0);
    for (size_t round = 0; round < THREAD_ROUNDS; round++) {
        door_block(meet, NULL);
        door_collect();
        door_block(meet, NULL);
    }
    for (size_t i = 0; i < count; i++)
        door_block(join, &threads[i]);
    free(threads);
}

static bool *is_finalized;

void finalize(const struct node *node)
{
    REQUIRE(!is_finalized[node->number] && !roots.vector->items[node->number]);
    is_finalized[node->number] = true;
}

static void check_fates(size_t count)
{
    door_collect();
    door_run_finalizers();
    size_t stragglers = 0;
    for (size_t i = 0; i < count; i++) {
        struct node *target = door_weak_target(roots.weak_links->items[i]);
        REQUIRE(is_finalized[i] == !target);
        REQUIRE(!roots.vector->items[i] || roots.vector->items[i] == target);
        REQUIRE(!target || target->number == i);
        stragglers += target && !roots.vector->items[i];
    }
    REQUIRE(stragglers <= STRAGGLERS);
}

/* Each object has a finalizer and a weak link. Every other one dies, and then the rest. */
static void many_finalizers(size_t count)
{
    is_finalized = calloc(count, sizeof *is_finalized);
    REQUIRE(is_finalized);
    roots.vector = door_new_vector(count);
    roots.weak_links = door_new_vector(count);
    for (size_t i = 0; i < count; i++) {
        put_list(i, i, 1, SMALL_BYTES);
        door_finalize_later(roots.vector->items[i]);
        void *weak = door_new_weak(roots.vector->items[i]);
        door_set(roots.weak_links, i, weak);
    }
    check_fates(count);
    for (size_t first = 0; first < 2; first++) {
        for (size_t i = first; i < count; i += 2)
            door_set(roots.vector, i, NULL);
        check_fates(count);
    }
}

static void long_list(size_t count)
{
    build_list(&roots.list, 0, count, SMALL_BYTES);
    door_collect();
    make_garbage(count / 8, SMALL_BYTES);
    check_list(roots.list, 0, count);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(size_t size);
    } cases[] = {{"heap", large_heap},
                 {"object", large_object},
                 {"threads", many_threads},
                 {"finalizers", many_finalizers},
                 {"list", long_list}};
    for (size_t i = 0; count == 3 && i < sizeof cases / sizeof *cases; i++)
        if (strcmp(arguments[1], cases[i].name) == 0) {
            door_start(&roots, sizeof roots / sizeof(void *));
            cases[i].run(strtoull(arguments[2], NULL, 10));
            printf("%zu\n", door_heap_bytes());
            return EXIT_SUCCESS;
        }
    fprintf(stderr, "usage: %s heap|object|threads|finalizers|list SIZE\n", arguments[0]);
    return EXIT_FAILURE;
}
