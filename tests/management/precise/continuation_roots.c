/* What the stacks of continuations keep alive. */
#include "management/precise/fibers.h"

#define STRICT "verify,poison,compact=always"

enum {
    ROUNDS = 4
};

static size_t secret;

static void collect_in_every_way(void)
{
    scavenge();
    scavenge();
    collect();
}

/* Each round leaves a new, young object that only the fiber refers to. */
static void hold_in_a_frame(void)
{
    struct blob *blob = NULL;
    lgc_frame frame;
    lgc_frame_push(lgc_this_thread(), &frame, &blob, 1);
    for (int round = 0; round < ROUNDS; round++) {
        blob = new_blob(SMALL_BYTES);
        secret = watch(blob);
        yield();
        assert_intact(blob);
        assert_ptr_equal(blob, watched(secret));
        collect_in_every_way();
        assert_intact(blob);
    }
    lgc_frame_pop(lgc_this_thread(), &frame);
}

static void hold_in_a_local(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct blob *blob = new_blob(SMALL_BYTES);
        secret = watch(blob);
        yield();
        assert_ptr_equal(blob, watched(secret));
        collect_in_every_way();
        assert_intact(blob);
    }
}

static void run_to_the_end(size_t fiber)
{
    for (int round = 0; round < ROUNDS; round++) {
        resume(fiber);
        collect_in_every_way();
        assert_intact(watched(secret));
    }
    resume(fiber);
    collect();
    assert_null(watched(secret));
}

static void abandon(size_t fiber)
{
    resume(fiber);
    collect_in_every_way();
    assert_intact(watched(secret));
    kept.objects[fiber] = NULL;
    collect();
    assert_null(watched(secret));
}

TEST_UNDER(COLLECTING, frames_of_a_fiber_are_roots_until_it_finishes)
{
    start(STRICT);
    run_to_the_end(keep_fiber(hold_in_a_frame, 0));
}

TEST_UNDER(COLLECTING, conservative_stack_holds_objects_in_place_until_it_finishes)
{
    start(STRICT);
    run_to_the_end(keep_fiber(hold_in_a_local, LGC_CONSERVATIVE_STACK));
}

TEST_UNDER(COLLECTING, frames_of_an_unreachable_fiber_keep_nothing)
{
    start(STRICT);
    abandon(keep_fiber(hold_in_a_frame, 0));
}

TEST_UNDER(COLLECTING, conservative_stack_of_an_unreachable_fiber_keeps_nothing)
{
    start(STRICT);
    abandon(keep_fiber(hold_in_a_local, LGC_CONSERVATIVE_STACK));
}

TEST_UNDER(COLLECTING, frames_of_the_resumer_stay_roots_while_a_fiber_collects)
{
    start(STRICT);
    size_t fiber = keep_fiber(collect_in_every_way, 0);
    struct blob *blob = new_blob(SMALL_BYTES);
    lgc_frame frame;
    lgc_frame_push(lgc_this_thread(), &frame, &blob, 1);
    resume(fiber);
    assert_ptr_equal(lgc_this_thread()->frames, &frame);
    assert_intact(blob);
    lgc_frame_pop(lgc_this_thread(), &frame);
}

static void forget_itself_and_collect(void)
{
    struct fiber *fiber = fiber_at(0);
    kept.objects[0] = NULL;
    collect_in_every_way();
    assert_int_equal(fiber->releases, 0);
    void *self = lgc_continuation_current(lgc_this_thread());
    lgc_frame frame;
    lgc_frame_push(lgc_this_thread(), &frame, &self, 1);
    yield();
}

TEST_UNDER(COLLECTING, fiber_lives_by_running_but_not_by_referring_to_itself)
{
    start(STRICT);
    struct fiber *fiber = fiber_at(keep_fiber(forget_itself_and_collect, 0));
    resume(0);
    collect();
    assert_int_equal(fiber->releases, 1);
}

static void resume_first(void)
{
    resume(0);
}

static void pass_between_threads(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct peer *peer = peer_start();
        if (round % 2)
            resume_first();
        else
            peer_run(peer, resume_first);
        peer_end(peer);
        collect_in_every_way();
        assert_intact(watched(secret));
    }
    resume_first();
    assert_int_equal(statistics_now().finished_continuations, 1);
}

TEST_UNDER(COLLECTING, fiber_takes_its_frames_from_thread_to_thread)
{
    start(STRICT);
    keep_fiber(hold_in_a_frame, 0);
    pass_between_threads();
}

TEST_UNDER(COLLECTING, fiber_takes_its_conservative_stack_from_thread_to_thread)
{
    start(STRICT);
    keep_fiber(hold_in_a_local, LGC_CONSERVATIVE_STACK);
    pass_between_threads();
}

static struct blob *registers[2];

static void trace_registers(lgc_visitor *visitor, void *subject)
{
    lgc_visit(visitor, subject, COUNT_OF(registers));
}

TEST_UNDER(COLLECTING, stackless_continuation_keeps_what_it_traces_while_it_is_reachable)
{
    start(STRICT);
    lgc_thread *thread = lgc_this_thread();
    lgc_continuation_info info = {.trace = trace_registers, .data = registers};
    keep(lgc_continuation_new(thread, &info, sizeof info));
    collect();

    lgc_continuation_switch(thread, kept.objects[0], NULL, NULL);
    registers[0] = new_blob(64);
    scavenge();
    assert_intact(registers[0]);
    collect();
    registers[0] = new_blob(128);
    lgc_continuation_switch(thread, NULL, NULL, NULL);
    collect_in_every_way();
    assert_intact(registers[0]);

    struct blob *blob = new_blob(SMALL_BYTES);
    lgc_will_change(thread, kept.objects[0]);
    registers[1] = blob;
    secret = watch(blob);
    collect_in_every_way();
    assert_intact(registers[1]);
    assert_ptr_equal(registers[1], watched(secret));

    kept.objects[0] = NULL;
    collect();
    assert_null(watched(secret));
}
