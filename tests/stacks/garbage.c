/* Stacks on which the compiler's unwinder would fault. */
#include "probe.h"

#include "os/memory.h"
#include "support/assertions.h"

#include <alloca.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    FIBER_BYTES = 16 * KIB,
    FIBER_WORDS = FIBER_BYTES / sizeof(uintptr_t),
    ROOT_WORDS = 129,
};

/* Starts the body as if from a call whose return address is at `root`. The body must end in leave_fiber. */
void enter_fiber(uintptr_t *root, void (*body)(void), uintptr_t frame_pointer);
_Noreturn void leave_fiber(void);
__asm__(".pushsection .text\n"
        "enter_fiber:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, home_stack_pointer(%rip)\n"
        "    mov %rdi, %rsp\n"
        "    mov %rdx, %rbp\n"
        "    jmp *%rsi\n"
        "leave_fiber:\n"
        "    mov home_stack_pointer(%rip), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".lcomm home_stack_pointer, 8\n"
        ".popsection\n");

static struct os_stack stack;

/* Between two pages that cannot be read. */
static uintptr_t *map_fiber(void)
{
    char *memory = mmap(NULL, FIBER_BYTES + 2 * OS_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(memory + OS_PAGE_BYTES, FIBER_BYTES, PROT_READ | PROT_WRITE), 0);
    return (uintptr_t *)(memory + OS_PAGE_BYTES);
}

static NOINLINE void capture(void)
{
    probe_capture(&stack, OS_MOST_FRAMES);
    KEEP_FRAME();
}

static void capture_and_leave(void)
{
    capture();
    leave_fiber();
}

static void capture_name_and_leave(void)
{
    capture();
    probe_symbol_for(stack.frames[0]);
    probe_symbol_for((uintptr_t)abort + 1);
    leave_fiber();
}

static void first_use_takes_little_stack(void **state)
{
    (void)state;
    uintptr_t *fiber = map_fiber();
    memset(fiber, 0xFF, FIBER_BYTES);
    enter_fiber(fiber + FIBER_WORDS - 1, capture_name_and_leave, 0);
    size_t unused = 0;
    while (fiber[unused] == UINTPTR_MAX)
        unused++;
    print_message("%zu bytes of stack\n", FIBER_BYTES - unused * sizeof *fiber);
    assert_int_equal(stack.count, 2);
    assert_at_most(FIBER_BYTES - unused * sizeof *fiber, 2 * KIB);
}

static void a_root_that_cannot_be_code_is_left_out(void **state)
{
    (void)state;
    const uintptr_t roots[] = {0, 1, 0xDEADBEEFDEADBEEF, UINTPTR_MAX};
    uintptr_t *root = map_fiber() + FIBER_WORDS - 1;
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
        *root = roots[i];
        enter_fiber(root, capture_and_leave, 0);
        assert_int_equal(stack.count, 2);
        assert_false(stack.is_truncated);
    }
}

static void capture_in_handler(int signal)
{
    (void)signal;
    capture();
    KEEP_FRAME();
}

static NOINLINE void raise_below_frame_pointer(size_t bytes)
{
    __asm__ volatile("" : : "r"(alloca(bytes)) : "memory");
    (void)raise(SIGUSR1);
    KEEP_FRAME();
}

static NOINLINE void raise_below_realigned_frame(size_t bytes)
{
    _Alignas(128) char aligned[128];
    __asm__ volatile("" : : "r"(alloca(bytes)), "r"(aligned) : "memory");
    raise_below_frame_pointer(bytes);
    KEEP_FRAME();
}

/* With return addresses for every kind of rule. */
static struct os_stack varied_stack(void)
{
    static volatile size_t bytes = 16;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = capture_in_handler}, NULL);
    raise_below_realigned_frame(bytes);
    return stack;
}

static uintptr_t random_word(const struct os_stack *real, const uintptr_t *root)
{
    uintptr_t code = real->frames[random() % real->count];
    switch (random() % 8) {
    case 0:
        return (uintptr_t)random() << (random() % 40);
    case 1:
        return code + random() % (256 * KIB) - 128 * KIB;
    case 2:
        return (uintptr_t)(root + ROOT_WORDS) + random() % 64 - 32;
    case 3:
        return (uintptr_t)(root + random() % ROOT_WORDS);
    default:
        return code;
    }
}

static void *walk_random_roots(void *deep_count)
{
    struct os_stack real = varied_stack();
    uintptr_t *root = map_fiber() + FIBER_WORDS - ROOT_WORDS;
    for (int round = 0; round < 30000; round++) {
        for (size_t i = 0; i < ROOT_WORDS; i++)
            root[i] = random_word(&real, root);
        errno = EDOM;
        enter_fiber(root, capture_and_leave, random_word(&real, root));
        assert_int_equal(errno, EDOM);
        assert_in_range(stack.count, 2, OS_MOST_FRAMES);
        assert_non_null(probe_symbol_for(stack.frames[stack.count - 1]).module);
        *(size_t *)deep_count += stack.count > 4;
    }
    return NULL;
}

static void stale_return_addresses_at_a_root_do_no_harm(void **state)
{
    (void)state;
    size_t deep_count = 0;
    walk_random_roots(&deep_count);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, walk_random_roots, &deep_count), 0);
    pthread_join(thread, NULL);
    assert_at_least(deep_count, 1000);
}

static uintptr_t large_frame_address;

static NOINLINE void note_return_address(void)
{
    large_frame_address = (uintptr_t)__builtin_return_address(0);
}

static NOINLINE void large_frame(void)
{
    char bytes[OS_PAGE_BYTES / 2];
    note_return_address();
    __asm__ volatile("" : : "r"(bytes) : "memory");
}

static void memory_that_was_readable_in_an_earlier_capture_is_not_trusted(void **state)
{
    (void)state;
    large_frame();
    uintptr_t *last_page = map_fiber() + FIBER_WORDS - OS_PAGE_BYTES / sizeof(uintptr_t);
    for (uintptr_t *word = last_page - 1; word < last_page + OS_PAGE_BYTES / sizeof *word; word++)
        *word = large_frame_address;
    enter_fiber(last_page - 1, capture_and_leave, 0);
    assert_int_equal(stack.count, 4);
    munmap(last_page, OS_PAGE_BYTES);
    enter_fiber(last_page - 1, capture_and_leave, 0);
    assert_int_equal(stack.count, 3);
}

/* glibc keeps a key's count of uses beside its value, as it keeps the thread's ID beside a pointer. */
static void *capture_with_a_lookalike_in_the_descriptor(void *unused)
{
    pthread_key_t key;
    for (size_t uses = 0; uses < OS_PAGE_BYTES; uses += 2) {
        assert_int_equal(pthread_key_create(&key, NULL), 0);
        assert_int_equal(pthread_key_delete(key), 0);
    }
    assert_int_equal(pthread_key_create(&key, NULL), 0);
    assert_int_equal(pthread_setspecific(key, (void *)pthread_self()), 0);
    memory_that_was_readable_in_an_earlier_capture_is_not_trusted(NULL);
    return unused;
}

static void a_small_number_beside_a_pointer_is_not_taken_for_the_threads_stack(void **state)
{
    (void)state;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, capture_with_a_lookalike_in_the_descriptor, NULL), 0);
    pthread_join(thread, NULL);
}

static NOINLINE void capture_below_smashed_frame(uintptr_t garbage)
{
    volatile uintptr_t *saved_frame_pointer = __builtin_frame_address(0);
    uintptr_t saved = *saved_frame_pointer;
    *saved_frame_pointer = garbage;
    capture();
    *saved_frame_pointer = saved;
}

static void a_smashed_frame_pointer_ends_the_stack(void **state)
{
    (void)state;
    char *frame = __builtin_frame_address(0);
    const uintptr_t garbage[] = {0, 0x4141414141414141, UINTPTR_MAX - 12, (uintptr_t)frame - OS_PAGE_BYTES,
                                 (uintptr_t)frame + 64 * MIB};
    for (size_t i = 0; i < sizeof garbage / sizeof *garbage; i++) {
        capture_below_smashed_frame(garbage[i]);
        assert_int_equal(stack.count, 3);
    }
}

static void generated_code_is_the_last_frame(void **state)
{
    (void)state;
    /* push %rax; call *%rdi; pop %rax; ret */
    static const unsigned char instructions[] = {0x50, 0xFF, 0xD7, 0x58, 0xC3};
    uintptr_t *code = map_fiber();
    memcpy(code, instructions, sizeof instructions);
    assert_int_equal(mprotect(code, OS_PAGE_BYTES, PROT_READ | PROT_EXEC), 0);
    ((void (*)(void (*)(void)))code)(capture);
    assert_int_equal(stack.count, 2);
    assert_int_equal(stack.frames[1], (uintptr_t)code + 3);
    struct os_symbol symbol = probe_symbol_for(stack.frames[1]);
    assert_string_equal(symbol.module, "unknown");
    assert_null(symbol.function);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_use_takes_little_stack),
        cmocka_unit_test(a_root_that_cannot_be_code_is_left_out),
        cmocka_unit_test(stale_return_addresses_at_a_root_do_no_harm),
        cmocka_unit_test(memory_that_was_readable_in_an_earlier_capture_is_not_trusted),
        cmocka_unit_test(a_small_number_beside_a_pointer_is_not_taken_for_the_threads_stack),
        cmocka_unit_test(a_smashed_frame_pointer_ends_the_stack),
        cmocka_unit_test(generated_code_is_the_last_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
