#include "cli/census/stacks.h"

#include "cli/census/labels.h"
#include "cli/census/memo.h"
#include "cli/census/wrappers.h"
#include "cli/command.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Four times what a JVM records by default. */
    MOST_FRAMES = 256,
    /* Room for over a hundred thousand deep stacks. Further ones count as unknown. */
    MOST_STORED_BYTES = 256 * 1024 * 1024,
};

static int by_content(const void *left, const void *right)
{
    const struct stack *first = left, *second = right;
    if (first->count != second->count)
        return first->count < second->count ? -1 : 1;
    int order = (first->is_truncated - second->is_truncated) * 2 + (first->is_java - second->is_java);
    return order ? order : memcmp(first->frames, second->frames, first->count * sizeof *first->frames);
}

static const struct stack *stored(const struct stack *stack)
{
    static const struct stack unknown;
    static void *tree;
    static size_t stored_bytes;
    const struct stack *const *known = tfind(stack, &tree, by_content);
    if (known)
        return *known;
    if (!stack->count || stored_bytes > MOST_STORED_BYTES)
        return &unknown;
    size_t bytes = sizeof *stack + stack->count * sizeof *stack->frames;
    struct stack *copy = memcpy(allocated(1, bytes), stack, bytes);
    stored_bytes += bytes;
    if (!tsearch(copy, &tree, by_content))
        fail(STATUS_FAILED, "out of memory");
    return copy;
}

static struct frame frame_of(struct jfr_value frame, const struct recorded_run *run)
{
    struct jfr_value method = jfr_field(frame, "method");
    const char *function = label_of_text(jfr_field(method, "name"));
    int64_t line = event_amount(frame, "lineNumber");
    return (struct frame){
        .module = label_of_class(jfr_field(method, "type"), run),
        .function = function ? function : label_of_class((struct jfr_value){0}, run),
        .file = label_of_text(jfr_field(frame, "file")),
        .line = line > 0 ? line : 0,
    };
}

const struct stack *stack_of(struct jfr_value trace, const struct recorded_run *run)
{
    static struct memo memo;
    const void **result = memo_place(&memo, trace, run);
    if (*result)
        return *result;
    struct stack *stack = allocated(1, sizeof *stack + MOST_FRAMES * sizeof *stack->frames);
    struct jfr_value frames = jfr_field(trace, "frames"), frame;
    while (stack->count < MOST_FRAMES && jfr_next_item(&frames, &frame))
        stack->frames[stack->count++] = frame_of(frame, run);
    stack->is_truncated = jfr_integer(jfr_field(trace, "truncated")) == 1 || jfr_next_item(&frames, &frame);
    stack->is_java = run->runtime != RUNTIME_LUCIDGC;
    *result = stored(stack);
    free(stack);
    return *result;
}

size_t stack_allocating_frame(const struct stack *stack)
{
    for (size_t index = 0; !stack->is_java && index < stack->count; index++)
        if (!is_allocator_wrapper(stack->frames[index].module, stack->frames[index].function))
            return index;
    return 0;
}

char *stack_function_name(const struct stack *stack, size_t index)
{
    if (index >= stack->count)
        return formatted("(no stack)");
    const struct frame *frame = &stack->frames[index];
    if (stack->is_java)
        return formatted("%s.%s", frame->module, frame->function);
    if (strncmp(frame->function, "0x", 2) == 0)
        return formatted("%s+%s", frame->module, frame->function);
    return formatted("%s", frame->function);
}
