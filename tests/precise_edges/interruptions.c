/* What a program may do while a concurrent cycle is open. */
#include "precise_edges/open_cycle.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void go_on(void)
{
    swap_parcels(8);
    complete_cycle();
    assert_parcels();
}

static void fork_and_go_on(void)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        go_on();
        _exit(EXIT_SUCCESS);
    }
    assert_int_equal(wait_for(child), 0);
}

OPEN_CYCLE_TEST(parent_and_child_both_finish_the_cycle, HELPED)
{
    build_shelves();
    at_every_stage(fork_and_go_on);
}

static void request_cycle(void)
{
    void **weak = watch(new_pair(0));
    /* One whose sweeping the background has finished only closes. */
    size_t halted = seen.halted + seen.is_marking;
    collect();
    assert_false(seen.is_open);
    assert_at_least(seen.halted, halted);
    assert_int_equal(last_global_cycle().cause, LGC_CAUSE_EXPLICIT);
    assert_null(watched(weak));
}

OPEN_CYCLE_TEST(a_request_halts_the_cycle_and_runs_its_own, HELPED)
{
    build_shelves();
    at_every_stage(request_cycle);
    assert_at_least(seen.halted, 1);
}

static struct pair **box;

static void take_shelves(void *object, void *unused)
{
    (void)unused;
    ((struct pair *)object)->first = (struct pair *)*shelves;
    *shelves = NULL;
}

/* An object that had no references gets the only one to all the rest, with a plain store. */
static void swap_type(void)
{
    static const lgc_field field = LGC_FIELD(struct pair, first);
    lgc_type_info info = {"box", sizeof(struct pair), &field, .field_count = 1};
    assert_true(lgc_type_redefine(thread, lgc_type_of(*box), &info, sizeof info, take_shelves, NULL, NULL));
    complete_cycle();
    *shelves = (struct vector *)(*box)->first;
    info.field_count = 0;
    assert_true(lgc_type_redefine(thread, lgc_type_of(*box), &info, sizeof info, NULL, NULL, NULL));
}

OPEN_CYCLE_TEST(a_hot_swap_may_give_references_to_an_object_that_has_been_marked, HELPED)
{
    box = keep(lgc_alloc(thread, define_type((lgc_type_info){"box", .bytes = sizeof **box}), sizeof **box));
    build_shelves();
    at_every_stage(swap_type);
}

static void checkpoint_and_restore(void)
{
    assert_true(lgc_checkpoint(NULL));
    assert_false(seen.is_open);
    go_on();
    /* One that has ended may still be listed for a moment. */
    while (thread_count() > 1)
        usleep(1000);
    open_cycle();
    assert_true(lgc_restore(NULL, NULL));
}

OPEN_CYCLE_TEST(a_checkpoint_ends_the_cycle_and_its_threads, HELPED ",checkpoint-threads=1")
{
    build_shelves();
    at_every_stage(checkpoint_and_restore);
}

static size_t dumped_nodes(void)
{
    char path[] = "dump-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_true(lgc_write_dump(path, NULL));
    char *text = read_file(path);
    unlink(path);
    assert_contains(text, "\"node_count\":");
    size_t count = strtoul(strchr(strstr(text, "\"node_count\":"), ':') + 1, NULL, 10);
    free(text);
    return count;
}

static size_t quiet_nodes;

static void dump(void)
{
    assert_int_equal(dumped_nodes(), quiet_nodes);
}

OPEN_CYCLE_TEST(a_dump_has_the_same_objects_and_spoils_no_marking, HELPED)
{
    build_shelves();
    quiet_nodes = dumped_nodes();
    assert_at_least(quiet_nodes, PARCELS);
    at_every_stage(dump);
}

static void count_parcels(void)
{
    lgc_census census;
    assert_true(lgc_take_census(LGC_CENSUS_REFERENCES, NULL));
    lgc_get_census(&census, sizeof census, NULL, 0, 0);
    assert_int_equal(census.objects, 1 + SHELVES + PARCELS);
}

OPEN_CYCLE_TEST(a_census_on_request_is_exact, HELPED)
{
    build_shelves();
    at_every_stage(count_parcels);
}

static void hold_still(void)
{
    struct pair **young = keep(new_pair(1));
    lgc_critical_begin(thread);
    const void *before[] = {*young, *shelves, (*shelves)->items[SHELVES - 1]};
    go_on();
    const void *after[] = {*young, *shelves, (*shelves)->items[SHELVES - 1]};
    assert_memory_equal(before, after, sizeof before);
    assert_pair(*young, 1);
    lgc_critical_end(thread);
}

OPEN_CYCLE_TEST(nothing_moves_in_a_critical_region, HELPED)
{
    build_shelves();
    at_every_stage(hold_still);
}

static void go_on_alone(void)
{
    lgc_stop_world();
    for (int i = 0; i < 8; i++)
        new_bytes(8 * KIB);
    swap_parcels(8);
    collect();
    assert_false(seen.is_open);
    assert_parcels();
    lgc_resume_world();
}

OPEN_CYCLE_TEST(a_thread_that_has_stopped_the_world_can_finish_the_cycle, HELPED)
{
    build_shelves();
    at_every_stage(go_on_alone);
}

static void *swap_and_end(void *detaches)
{
    thread = lgc_attach(0);
    swap_parcels(8);
    if (detaches)
        lgc_detach(thread);
    return NULL;
}

static void run_brief_threads(void)
{
    for (size_t i = 0; i < 4; i++) {
        pthread_t other;
        assert_int_equal(pthread_create(&other, NULL, swap_and_end, i % 2 ? &other : NULL), 0);
        join(other);
    }
}

OPEN_CYCLE_TEST(the_stores_of_threads_that_come_and_go_count, ALONE)
{
    build_shelves();
    at_every_stage(run_brief_threads);
}

static void close_elsewhere(void *unused)
{
    (void)unused;
    close_cycle();
}

static void leave_to_another_thread(void)
{
    lgc_detach(thread);
    assert_int_equal(pthread_join(spawn(close_elsewhere, NULL), NULL), 0);
    thread = lgc_attach(0);
}

OPEN_CYCLE_TEST(another_thread_finishes_what_one_has_begun, HELPED)
{
    build_shelves();
    at_every_stage(leave_to_another_thread);
}

static void change_roots(void)
{
    struct vector *slot = *shelves;
    lgc_roots *roots = lgc_roots_add_slots(thread, "slot", &slot, 1);
    *shelves = NULL;
    close_cycle();
    open_cycle();
    lgc_handle *handle = lgc_handle_new(thread, slot);
    lgc_roots_remove(thread, roots);
    close_cycle();
    open_cycle();
    *shelves = lgc_handle_get(thread, handle);
    lgc_handle_free(thread, handle);
}

OPEN_CYCLE_TEST(roots_may_be_added_and_removed, ALONE)
{
    build_shelves();
    at_every_stage(change_roots);
}

static void swap_many(void)
{
    swap_parcels(4 * PARCELS);
}

OPEN_CYCLE_TEST(nothing_is_lost_when_the_system_refuses_memory, HELPED ",initial-heap=8m,max-heap=8m")
{
    build_shelves();
    open_cycle();
    limit_address_space(0);
    static void *volatile taken;
    while ((taken = malloc(KIB)))
        continue;
    swap_many();
    at_every_stage(swap_many);
}

static uint64_t process_cpu_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* It neither polls nor blocks, so a pause would wait for ever. So would this, for a thread that spins. */
static void idle(void)
{
    const uint64_t nap_us = 10000;
    size_t pauses = seen.pauses;
    for (uint64_t before_ns = 0; !before_ns || process_cpu_ns() - before_ns > nap_us * 1000 / 20;) {
        before_ns = process_cpu_ns();
        usleep(nap_us);
    }
    assert_int_equal(__atomic_load_n(&thread->poll, __ATOMIC_RELAXED), 0);
    assert_int_equal(seen.pauses, pauses);
}

OPEN_CYCLE_TEST(a_program_that_stops_allocating_is_left_in_peace, HELPED)
{
    build_shelves();
    at_every_stage(idle);
}

OPEN_CYCLE_TEST(a_program_may_exit_in_mid_cycle, HELPED ",census")
{
    build_shelves();
    open_cycle();
    exit(EXIT_SUCCESS);
}
