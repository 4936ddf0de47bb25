#include "probe.h"

#include "os/compiler.h"
#include "os/modules.h"

/* Cold, so that it lies in another section than its callers. */
static NOINLINE __attribute__((cold)) void capture(struct os_stack *stack, size_t most_frames)
{
    os_stack_capture(stack, most_frames);
    KEEP_FRAME();
}

void probe_capture(struct os_stack *stack, size_t most_frames)
{
    capture(stack, most_frames);
}

static void capture_all(void *stack)
{
    capture(stack, OS_MOST_FRAMES);
    KEEP_FRAME();
}

void probe_capture_with_modules_frozen(struct os_stack *stack)
{
    os_with_modules_frozen(capture_all, stack);
    KEEP_FRAME();
}

void probe_call_back(void (*callback)(void))
{
    callback();
    KEEP_FRAME();
}

struct os_symbol probe_symbol_for(uintptr_t address)
{
    return os_symbol_for(address);
}
