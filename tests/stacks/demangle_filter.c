/* Demangles each line of its input, as `c++filt -i` does; with an argument, as types. It runs on a small
 * stack, and the name and the result each end at a page that cannot be touched. */
#include "os/demangle/demangle.h"
#include "os/memory.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define STACK_BYTES (8 * KIB)
#define TEXT_BYTES (64 * KIB)

static struct {
    char *name, *result;
    bool is_type, is_read;
} job;

static char *map_between_guards(size_t bytes)
{
    char *memory = mmap(NULL, bytes + 2 * OS_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + OS_PAGE_BYTES, bytes, PROT_READ | PROT_WRITE);
    return memory + OS_PAGE_BYTES;
}

static void demangle(void)
{
    job.is_read = os_demangle(job.name, job.is_type, job.result, TEXT_BYTES);
}

static void demangle_on(char *stack)
{
    ucontext_t caller, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    fiber.uc_link = &caller;
    makecontext(&fiber, demangle, 0);
    swapcontext(&caller, &fiber);
}

int main(int argument_count, char **arguments)
{
    (void)arguments;
    static char line[TEXT_BYTES];
    char *stack = map_between_guards(STACK_BYTES), *names = map_between_guards(TEXT_BYTES);
    job.result = map_between_guards(TEXT_BYTES);
    job.is_type = argument_count > 1;
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        size_t bytes = strlen(line) + 1;
        job.name = memcpy(names + TEXT_BYTES - bytes, line, bytes);
        demangle_on(stack);
        puts(job.is_read ? job.result : line);
    }
    return 0;
}
