/* Sound stacks, on which glibc's backtrace is the reference. */
#include "plugins.h"
#include "probe.h"

#include "os/compiler.h"
#include "support/assertions.h"

#include <alloca.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static __thread struct {
    size_t captures, differences, early_ends;
    bool is_in_handler;
    struct os_stack stack;
} seen;

/* After compare, the handler and libc's return from it. Where backtrace gives the interrupted instruction, we
 * give the address after its first byte. */
enum {
    INTERRUPTED_FRAME = 3
};

/* The first frames are the two calls here. */
static NOINLINE void compare(void)
{
    void *expected[OS_MOST_FRAMES + 1];
    size_t count = backtrace(expected, OS_MOST_FRAMES + 1);
    probe_capture(&seen.stack, OS_MOST_FRAMES);
    bool is_same = seen.stack.count && seen.stack.count <= count &&
                   seen.stack.is_truncated == (count > OS_MOST_FRAMES) &&
                   seen.stack.frames[0] - (uintptr_t)expected[0] < 64;
    for (size_t i = 1; is_same && i < seen.stack.count; i++)
        is_same =
            seen.stack.frames[i] == (uintptr_t)expected[i] + (seen.is_in_handler && i == INTERRUPTED_FRAME);
    seen.captures++;
    seen.differences += !is_same;
    seen.early_ends += seen.stack.count < min_size(count, OS_MOST_FRAMES);
}

static void assert_agreement(size_t least_captures)
{
    size_t captures = seen.captures, differences = seen.differences, early_ends = seen.early_ends;
    seen.captures = seen.differences = seen.early_ends = 0;
    assert_at_least(captures, least_captures);
    assert_int_equal(differences, 0);
    assert_int_equal(early_ends, 0);
}

#define ESCAPE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static void (*volatile innermost)(void) = compare;
static volatile size_t variable_bytes = 100;

static void descend(unsigned shapes);

static NOINLINE void with_alloca(unsigned shapes)
{
    ESCAPE(alloca(variable_bytes));
    descend(shapes);
    KEEP_FRAME();
}

static NOINLINE void realigned(unsigned shapes)
{
    _Alignas(128) char aligned[128];
    ESCAPE(aligned);
    descend(shapes);
    KEEP_FRAME();
}

static NOINLINE void realigned_with_alloca(unsigned shapes)
{
    _Alignas(128) char aligned[128];
    ESCAPE(aligned);
    ESCAPE(alloca(variable_bytes));
    descend(shapes);
    KEEP_FRAME();
}

static NOINLINE void large(unsigned shapes)
{
    char bytes[40 * KIB];
    ESCAPE(bytes);
    descend(shapes);
    KEEP_FRAME();
}

/* Where rbp is not the frame pointer, it is given another value. */
static NOINLINE void with_all_registers(unsigned shapes)
{
    size_t a = variable_bytes, b = variable_bytes, c = variable_bytes;
    size_t d = variable_bytes, e = variable_bytes, f = variable_bytes;
    descend(shapes);
    __asm__ volatile("" : : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f));
}

/* Each decimal digit is a frame. */
static NOINLINE void descend(unsigned shapes)
{
    static void (*const functions[])(unsigned) = {with_alloca, realigned, with_all_registers, large,
                                                  realigned_with_alloca};
    if (shapes)
        functions[shapes % 10 % 5](shapes / 10);
    else
        innermost();
    KEEP_FRAME();
}

static void descend_in_every_order(void)
{
    for (unsigned shapes = 0; shapes < 1000; shapes++)
        descend(shapes);
}

static void frames_of_every_shape_follow_each_other(void **state)
{
    (void)state;
    descend_in_every_order();
    assert_agreement(1000);
}

static NOINLINE void recurse(size_t depth)
{
    if (depth)
        recurse(depth - 1);
    else
        innermost();
    KEEP_FRAME();
}

static void a_stack_is_truncated_only_if_frames_are_left_out(void **state)
{
    (void)state;
    for (size_t depth = 0; depth < 2 * OS_MOST_FRAMES; depth++)
        recurse(depth);
    assert_agreement(2 * OS_MOST_FRAMES);

    struct os_stack whole, part;
    probe_capture(&whole, SIZE_MAX);
    for (size_t most = 0; most <= whole.count + 1; most++) {
        part.frames[most] = 0;
        probe_capture(&part, most);
        assert_int_equal(part.count, min_size(most, whole.count));
        assert_int_equal(part.is_truncated, most < whole.count);
        assert_int_equal(part.frames[most], 0);
    }
}

static void the_librarys_frames_stay_where_it_called_the_program(void **state)
{
    (void)state;
    probe_call_back(compare);
    assert_agreement(1);
}

static void the_loaders_frame_among_the_librarys_is_dropped(void **state)
{
    (void)state;
    struct os_stack plain, frozen;
    probe_capture(&plain, OS_MOST_FRAMES);
    probe_capture_with_modules_frozen(&frozen);
    assert_int_equal(frozen.count, plain.count);
    assert_memory_equal(frozen.frames + 1, plain.frames + 1, (plain.count - 1) * sizeof(uintptr_t));
}

static void *count_differences(void *differences)
{
    for (int round = 0; round < 5; round++)
        descend_in_every_order();
    *(size_t *)differences = seen.differences + seen.early_ends;
    return NULL;
}

static void threads_capture_at_once(void **state)
{
    (void)state;
    pthread_t threads[8];
    size_t differences[8];
    for (size_t i = 0; i < 8; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_differences, &differences[i]), 0);
    for (size_t i = 0; i < 8; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(differences[i], 0);
    }
}

static void compare_in_handler(int signal)
{
    (void)signal;
    seen.is_in_handler = true;
    compare();
    seen.is_in_handler = false;
}

static void handle(int signal, int flags)
{
    sigaction(signal, &(struct sigaction){.sa_handler = compare_in_handler, .sa_flags = flags}, NULL);
}

static void raise_signal(void)
{
    (void)raise(SIGUSR1);
}

static void a_handlers_stack_leads_on_to_the_interrupted_code(void **state)
{
    (void)state;
    static char alternate[64 * KIB];
    assert_int_equal(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL), 0);
    innermost = raise_signal;
    handle(SIGUSR1, 0);
    descend(12345);
    handle(SIGUSR1, SA_ONSTACK);
    descend(12345);
    innermost = compare;
    assert_agreement(2);
}

static void call_through_the_linkers_stub(void)
{
    ESCAPE(strchr("text", (int)variable_bytes));
}

void toggle_single_steps(void);
__asm__(".pushsection .text\n"
        "toggle_single_steps:\n"
        "    .cfi_startproc\n"
        "    pushf\n"
        "    .cfi_adjust_cfa_offset 8\n"
        "    xorl $0x100, (%rsp)\n"
        "    popf\n"
        "    .cfi_adjust_cfa_offset -8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".popsection\n");

static void descend_in_single_steps(unsigned shapes)
{
    handle(SIGTRAP, 0);
    innermost = call_through_the_linkers_stub;
    toggle_single_steps();
    descend(shapes);
    toggle_single_steps();
    innermost = compare;
}

static void every_instruction_can_be_interrupted(void **state)
{
    (void)state;
    descend_in_single_steps(125);
    assert_agreement(100);
    /* While GCC realigns a frame, the way to its caller is in a register that we do not follow. */
    descend_in_single_steps(4);
    assert_at_most(seen.early_ends, 16);
    seen.early_ends = 0;
    assert_agreement(40);
}

static void a_fiber_of_makecontext_ends_at_its_root(void **state)
{
    (void)state;
    static char stack[256 * KIB];
    ucontext_t fiber, caller;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &caller;
    makecontext(&fiber, descend_in_every_order, 0);
    swapcontext(&caller, &fiber);
    assert_agreement(1000);
}

static void a_library_does_not_get_the_rules_of_the_one_it_replaced(void **state)
{
    (void)state;
    static const char *const editions[] = {"old", "new", "old_without_id", "new_without_id", "stripped"};
    uintptr_t previous = 0;
    size_t replacements = 0;
    for (size_t i = 0; i < 10; i++) {
        struct plugin plugin = load_plugin(editions[i % 5]);
        plugin.call(compare);
        plugin.call(compare);
        replacements += seen.stack.frames[1] == previous;
        previous = seen.stack.frames[1];
        dlclose(plugin.handle);
    }
    assert_agreement(20);
    assert_at_least(replacements, 2);
}

static void capture(void)
{
    probe_capture(&seen.stack, OS_MOST_FRAMES);
    KEEP_FRAME();
}

static void a_damaged_unwind_table_ends_the_stack(void **state)
{
    (void)state;
    struct plugin plugin = load_plugin("old");
    struct dl_find_object found;
    assert_int_equal(_dl_find_object((void *)plugin.call, &found), 0);
    int32_t *index = found.dlfo_eh_frame, *count = index + 2, *last_row = index + 1 + 2 * *count;
    int32_t *record = index + last_row[1] / 4, *common_record = record + 1 - record[1] / 4;
    assert_int_equal(
        mprotect((void *)round_down((uintptr_t)index, 4 * KIB), 1, PROT_READ | PROT_WRITE | PROT_EXEC), 0);
    int32_t *places[] = {count, last_row + 1, record, record + 1, common_record};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        int32_t sound = *places[i];
        *places[i] = INT32_MAX - 3;
        plugin.call(capture);
        assert_int_equal(seen.stack.count, 2);
        *places[i] = sound;
    }
    plugin.call(capture);
    assert_at_least(seen.stack.count, 4);
    dlclose(plugin.handle);
}

static void *capture_without_system_calls(void *unused)
{
    struct sock_filter only_exit[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    };
    (void)unused;
    innermost = capture;
    descend(3333);
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, only_exit}), 0);
    descend(333);
    _exit(seen.stack.count < 10);
}

static void on_the_first_thread(void)
{
    capture_without_system_calls(NULL);
}

static void on_another_thread(void)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, capture_without_system_calls, NULL), 0);
    pthread_join(thread, NULL);
}

static void a_threads_own_stack_needs_no_system_call_even_after_fork(void **state)
{
    (void)state;
    run_in_child(on_the_first_thread);
    run_in_child(on_another_thread);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_capture_at_once),
        cmocka_unit_test(frames_of_every_shape_follow_each_other),
        cmocka_unit_test(a_stack_is_truncated_only_if_frames_are_left_out),
        cmocka_unit_test(the_librarys_frames_stay_where_it_called_the_program),
        cmocka_unit_test(the_loaders_frame_among_the_librarys_is_dropped),
        cmocka_unit_test(a_handlers_stack_leads_on_to_the_interrupted_code),
        cmocka_unit_test(every_instruction_can_be_interrupted),
        cmocka_unit_test(a_fiber_of_makecontext_ends_at_its_root),
        cmocka_unit_test(a_library_does_not_get_the_rules_of_the_one_it_replaced),
        cmocka_unit_test(a_damaged_unwind_table_ends_the_stack),
        cmocka_unit_test(a_threads_own_stack_needs_no_system_call_even_after_fork),
    };
    return cmocka_run_group_tests(tests, enter_plugin_folder, remove_plugin_folder);
}
