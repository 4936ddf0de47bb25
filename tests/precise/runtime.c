#include "test.h"

#include <signal.h>
#include <stdlib.h>

enum {
    MOST_KEPT = 256,
    THREAD_STACK_BYTES = 256 * 1024,
};

lgc_type pair_type, vector_type, bytes_type;
_Thread_local lgc_thread *thread;

static const void *kept[MOST_KEPT];
static size_t kept_count;

lgc_type define_type(lgc_type_info info)
{
    lgc_type type = lgc_type_define(thread, &info, sizeof info, NULL);
    assert_at_least(type, LGC_FIRST_RUNTIME_TYPE);
    return type;
}

void start_runtime_with(lgc_setup setup)
{
    assert_true(lgc_start(&setup, sizeof setup, NULL));
    thread = lgc_attach(0);
    assert_non_null(thread);
    static const lgc_field fields[] = {LGC_FIELD(struct pair, first), LGC_FIELD(struct pair, rest)};
    pair_type = define_type((lgc_type_info){"pair", sizeof(struct pair), fields, .field_count = 2});
    vector_type =
        define_type((lgc_type_info){"vector", sizeof(struct vector), .element_bytes = sizeof(void *),
                                    .element_fields = lgc_value_element, .element_field_count = 1});
    bytes_type = define_type((lgc_type_info){"bytes", .bytes = sizeof(struct bytes)});
    assert_non_null(lgc_roots_add_slots(thread, "kept", kept, MOST_KEPT));
}

void start_runtime(const char *options)
{
    start_runtime_with((lgc_setup){.options = options});
}

void reattach(unsigned flags)
{
    lgc_detach(thread);
    thread = lgc_attach(flags);
    assert_non_null(thread);
}

static void *allocate(lgc_type type, size_t bytes)
{
    void *object = lgc_alloc(thread, type, bytes);
    if (!object) {
        fail_msg("no memory for %zu bytes", bytes);
        abort();
    }
    return object;
}

struct pair *new_pair(size_t number)
{
    struct pair *pair = allocate(pair_type, sizeof *pair);
    pair->number = number;
    return pair;
}

struct vector *new_vector(size_t length)
{
    struct vector *vector = allocate(vector_type, sizeof *vector + length * sizeof(void *));
    vector->length = length;
    return vector;
}

struct bytes *new_bytes(size_t object_bytes)
{
    return allocate(bytes_type, object_bytes);
}

void *keep(const void *value)
{
    assert_true(kept_count < MOST_KEPT);
    kept[kept_count] = value;
    return (void *)&kept[kept_count++];
}

void **watch(const void *value)
{
    void *reference = lgc_weak_new(thread, value);
    assert_non_null(reference);
    return keep(reference);
}

void *watched(void **root)
{
    return lgc_reference_get(thread, *root);
}

bool push(struct pair **list, size_t number)
{
    struct pair *pair = lgc_alloc(thread, pair_type, sizeof *pair);
    if (!pair)
        return false;
    pair->number = number;
    pair->rest = *list;
    *list = pair;
    return true;
}

struct pair **keep_list(size_t count)
{
    struct pair **list = keep(NULL);
    for (size_t i = 0; i < count; i++)
        if (!push(list, i))
            fail_msg("no memory for pair %zu of %zu", i, count);
    return list;
}

void assert_list(const struct pair *list, size_t count)
{
    for (; list && list->number == count - 1; list = list->rest)
        count--;
    assert_null(list);
    assert_int_equal(count, 0);
}

void set_item(struct vector **root, size_t index, const void *value)
{
    lgc_store(thread, *root, &(*root)->items[index], value);
}

void assert_pair(const struct pair *pair, size_t number)
{
    assert_non_null(pair);
    assert_int_equal(lgc_type_of(pair), pair_type);
    assert_int_equal(pair->number, number);
}

void make_garbage(size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(struct pair); i++)
        new_pair(SIZE_MAX);
}

void collect(void)
{
    assert_true(lgc_collect(LGC_CAUSE_EXPLICIT));
}

void collect_both_ways(void)
{
    assert_true(lgc_collect_local());
    collect();
}

lgc_heap heap_now(void)
{
    lgc_heap heap;
    lgc_get_heap(&heap, sizeof heap);
    return heap;
}

lgc_statistics statistics_now(void)
{
    lgc_statistics statistics;
    lgc_get_statistics(&statistics, sizeof statistics);
    return statistics;
}

static lgc_cycle last_cycle(size_t collector)
{
    lgc_cycle cycle;
    lgc_get_last_cycle(collector, &cycle, sizeof cycle);
    return cycle;
}

lgc_cycle last_global_cycle(void)
{
    return last_cycle(lgc_get_collectors(NULL, 0, sizeof(lgc_collector)) - 1);
}

lgc_cycle last_scavenge(void)
{
    return last_cycle(0);
}

struct task {
    void (*body)(void *data);
    void *data;
};

static void *run_attached(void *data)
{
    struct task *task = data;
    thread = lgc_attach(0);
    assert_non_null(thread);
    task->body(task->data);
    lgc_detach(thread);
    free(task);
    return NULL;
}

pthread_t spawn(void (*body)(void *data), void *data)
{
    struct task *task = malloc(sizeof *task);
    if (!task)
        abort();
    *task = (struct task){body, data};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_t other;
    assert_int_equal(pthread_create(&other, &attributes, run_attached, task), 0);
    pthread_attr_destroy(&attributes);
    return other;
}

static void *join_blocked(void *other)
{
    assert_int_equal(pthread_join(*(pthread_t *)other, NULL), 0);
    return NULL;
}

void join(pthread_t other)
{
    lgc_blocking_call(thread, join_blocked, &other);
}

static void *await_blocked(void *semaphore)
{
    assert_int_equal(sem_wait(semaphore), 0);
    return NULL;
}

void await(sem_t *semaphore)
{
    lgc_blocking_call(thread, await_blocked, semaphore);
}

void assert_aborts(void (*scenario)(void), const char *const *texts)
{
    struct outcome outcome = run_scenario(scenario, "");
    assert_starts_with(outcome.output, "lucidgc: ");
    for (; *texts; texts++)
        assert_contains(outcome.output, *texts);
    assert_int_equal(outcome.signal, SIGABRT);
}
