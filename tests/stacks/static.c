/* A fully static program gets a true stack if it has the index of its unwind tables, and otherwise none. */
#include "probe.h"

#include "os/compiler.h"

#include <stdio.h>
#include <string.h>

static struct os_stack stack;

static NOINLINE void capture(void)
{
    probe_capture(&stack, OS_MOST_FRAMES);
    KEEP_FRAME();
}

static bool is_in(size_t frame, const char *function)
{
    const char *name = probe_symbol_for(stack.frames[frame]).function;
    printf("frame %zu is in %s\n", frame, name ? name : "no function");
    return name && strcmp(name, function) == 0;
}

int main(void)
{
    capture();
    printf("%zu frames\n", stack.count);
    if (!HAS_INDEX)
        return stack.count != 0;
    return !(stack.count > 2 && is_in(0, "capture") && is_in(1, "main") && is_in(stack.count - 1, "_start"));
}
