#include "stack.h"

#include "array.h"
#include "heap.h"

#include <string.h>

enum {
    /* Resuming a continuation copies a whole segment, so they are short. */
    SEGMENT_WORDS = 256,
    /* 512 MB, or over ten million small frames. Endless recursion stops here and not when memory is gone. */
    DEEPEST_WORDS = 64 << 20,
};

struct stack stack;

static void trace_stack(lgc_visitor *visitor, void *subject)
{
    struct stack *traced = subject;
    lgc_visit(visitor, traced->base, traced->top - traced->base);
    lgc_visit(visitor, &traced->spilled, 1);
}

void stack_start(void)
{
    stack_reserve(0);
    if (!lgc_roots_add_callback(thread, "stack", trace_stack, &stack))
        fail("out of memory");
}

void stack_reserve(size_t words)
{
    size_t used_words = stack.top - stack.base;
    stack.base = array_reserve(stack.base, &stack.capacity, SHALLOW_WORDS + words, sizeof(value));
    stack.top = stack.base + used_words;
}

void stack_spill(size_t words)
{
    for (size_t done = 0; done < words; done += SEGMENT_WORDS) {
        size_t length = words - done < SEGMENT_WORDS ? words - done : SEGMENT_WORDS;
        struct segment *segment = allocate(types.segment, sizeof *segment + length * sizeof(value));
        segment->older = stack.spilled;
        segment->length = length;
        segment->total_words = length + (stack.spilled ? stack.spilled->total_words : 0);
        memcpy(segment->words, stack.base + done, length * sizeof(value));
        stack.spilled = segment;
        if (segment->total_words > DEEPEST_WORDS)
            fail("stack overflow: the recursion is too deep");
    }
    stack.top -= words;
    memmove(stack.base, stack.base + words, (stack.top - stack.base) * sizeof(value));
}

void stack_refill(size_t words)
{
    size_t missing = 0;
    for (const struct segment *segment = stack.spilled; missing < words; segment = segment->older)
        missing += segment->length;
    memmove(stack.base + missing, stack.base, (stack.top - stack.base) * sizeof(value));
    stack.top += missing;
    for (; missing > 0; stack.spilled = stack.spilled->older) {
        missing -= stack.spilled->length;
        memcpy(stack.base + missing, stack.spilled->words, stack.spilled->length * sizeof(value));
    }
}
