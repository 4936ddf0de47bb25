/* Call stacks, each stored once until the command ends. Equal stacks are the same pointer. */
#pragma once

#include "cli/reading/recording.h"

/* The texts are labels (labels.h). */
struct frame {
    const char *module;   /* a library, or a JVM's class */
    const char *function; /* "0xOFFSET" in stripped code */
    const char *file;     /* may be NULL */
    int64_t line;         /* 0 if unknown */
};

struct stack {
    bool is_truncated;
    bool is_java;
    size_t count;          /* may be 0 */
    struct frame frames[]; /* innermost first */
};

/* Never NULL. */
const struct stack *stack_of(struct jfr_value trace, const struct recorded_run *run);

/* The index of the innermost frame that is no allocator's wrapper, such as operator new or GC_malloc. */
size_t stack_allocating_frame(const struct stack *stack);

/* "make_node", "libapp.so+0x1a2b" or "java.util.HashMap.resize", for the caller to free. */
char *stack_function_name(const struct stack *stack, size_t index);
