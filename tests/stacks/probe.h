/* The public face of a library that captures stacks some calls deep, as the collector does. */
#pragma once

#include "os/symbols/symbols.h"
#include "os/unwind/unwind.h"

#pragma GCC visibility push(default)

void probe_capture(struct os_stack *stack, size_t most_frames);
void probe_capture_with_modules_frozen(struct os_stack *stack);
void probe_call_back(void (*callback)(void));
struct os_symbol probe_symbol_for(uintptr_t address);

#pragma GCC visibility pop

/* After a call, keeps it from becoming a jump. */
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")
