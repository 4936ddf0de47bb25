/* Usage: awkward_precise unmap|return|detach
 * A precise runtime that ends without removing a root: it unmaps it, or returns from the function that has
 * it. */
#include <lucidgc/lucidgc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    SLOTS = 512
};

/* It would read what the stack no longer holds. */
static void trace_machine(lgc_visitor *visitor, void *machine)
{
    (void)visitor;
    (void)machine;
    abort();
}

int main(int count, char **arguments)
{
    if (count < 2 || !lgc_start(NULL, 0, NULL))
        return 2;
    lgc_thread *thread = lgc_attach(0);
    if (strcmp(arguments[1], "unmap") == 0) {
        void **slots =
            mmap(NULL, SLOTS * sizeof *slots, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        lgc_roots_add_slots(thread, "table", slots, SLOTS);
        return mprotect(slots, SLOTS * sizeof *slots, PROT_NONE);
    }
    void *machine = NULL;
    lgc_roots_add_callback(thread, "machine", trace_machine, &machine);
    if (strcmp(arguments[1], "detach") == 0)
        lgc_detach(thread);
    return 0;
}
