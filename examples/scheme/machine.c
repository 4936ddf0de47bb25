#include "machine.h"

#include "heap.h"
#include "primitives.h"
#include "stack.h"

#include <string.h>

/* Every function that takes these is inlined, so they stay in the processor's registers.
 * `top` is copied to stack.top before anything that may collect. */
struct registers {
    const struct instruction *next;
    value *frame;
    value *top;
};

#define INLINE static inline __attribute__((always_inline))

/* Ends the current frame. `next` is its return address, and the call before that knows the caller's size. */
INLINE void return_value(struct registers *machine, value result)
{
    machine->frame[0] = result;
    machine->top = machine->frame + 1;
    ptrdiff_t caller_words = machine->next[-1].operand;
    ptrdiff_t present_words = machine->frame - stack.base;
    if (present_words < caller_words) {
        stack.top = machine->top;
        stack_refill(caller_words - present_words);
        machine->top = stack.top;
    }
    machine->frame = machine->top - 1 - caller_words;
}

INLINE void spill(struct registers *machine, size_t words)
{
    stack.top = machine->top;
    stack_spill(words);
    machine->frame -= words;
    machine->top -= words;
}

static _Noreturn void fail_on_count(value procedure, size_t count)
{
    fail_on(procedure, "wrong number of arguments (%zu)", count);
}

INLINE void enter_closure(struct registers *machine, size_t count)
{
    const struct code *code = ((struct closure *)machine->frame[0])->code;
    if (code->takes_rest ? count < code->required_arguments : count != code->required_arguments)
        fail_on_count(machine->frame[0], count);
    if (code->takes_rest) {
        value *rest = machine->frame + 1 + code->required_arguments;
        *rest = make_list(rest, count - code->required_arguments, NIL);
        machine->top = rest + 1;
    }
    /* Half stays, so that calls and returns at the boundary do not copy back and forth. */
    if (machine->frame - stack.base > SHALLOW_WORDS)
        spill(machine, machine->frame - stack.base - SHALLOW_WORDS / 2);
    *machine->top++ = (value)machine->next;
    machine->next = code->instructions;
}

/* Turns the frame of (apply f a '(b c)) into that of (f a b c). */
INLINE void spread_arguments(struct registers *machine, size_t count)
{
    value list = machine->top[-1];
    size_t frame_index = machine->frame - stack.base;
    stack_reserve(frame_index + count + expect_list(list));
    machine->frame = stack.base + frame_index;
    memmove(machine->frame, machine->frame + 1, (count - 1) * sizeof(value));
    for (machine->top = machine->frame + count - 1; list != NIL; list = cdr(list))
        *machine->top++ = car(list);
}

/* Turns the frame of (call/cc f) into that of (f continuation). */
INLINE void capture_continuation(struct registers *machine)
{
    spill(machine, machine->frame - stack.base);
    struct continuation *continuation = allocate(types.continuation, sizeof *continuation);
    continuation->stack = stack.spilled;
    continuation->resume = machine->next;
    machine->frame[0] = machine->frame[1];
    machine->frame[1] = continuation;
}

INLINE void resume_continuation(struct registers *machine, size_t count)
{
    value result = make_values(machine->frame + 1, count);
    const struct continuation *continuation = machine->frame[0];
    stack.spilled = continuation->stack;
    machine->next = continuation->resume;
    machine->frame = stack.base;
    return_value(machine, result);
}

/* The frame holds a procedure and its arguments, and `next` is where to return to. */
INLINE void call(struct registers *machine)
{
    for (;;) {
        value procedure = machine->frame[0];
        size_t count = machine->top - machine->frame - 1;
        stack.top = machine->top;
        if (is_primitive(procedure)) {
            const struct primitive *primitive = current_primitive = primitive_of(procedure);
            if (count < primitive->fewest_arguments || count > primitive->most_arguments)
                fail_on_count(procedure, count);
            if (primitive->function) {
                return_value(machine, primitive->function(machine->frame + 1, count));
                return;
            }
            if (primitive->variant == CONTROL_APPLY)
                spread_arguments(machine, count);
            else
                capture_continuation(machine);
        } else if (has_type(procedure, types.closure)) {
            enter_closure(machine, count);
            return;
        } else if (has_type(procedure, types.continuation)) {
            resume_continuation(machine, count);
            return;
        } else {
            fail_on(procedure, "wrong type: not a procedure");
        }
    }
}

INLINE void replace_frame(struct registers *machine, size_t words)
{
    const value *callee = machine->top - words;
    for (machine->top = machine->frame; words > 0; words--)
        *machine->top++ = *callee++;
}

INLINE void push_closure(struct registers *machine, const struct code *code, size_t count)
{
    stack.top = machine->top;
    struct closure *closure = allocate(types.closure, sizeof *closure + count * sizeof(value));
    closure->code = code;
    machine->top -= count;
    for (size_t i = 0; i < count; i++)
        closure->captured[i] = machine->top[i];
    *machine->top++ = closure;
}

INLINE struct symbol *bound_symbol(size_t constant)
{
    struct symbol *symbol = constants.items[constant];
    if (!symbol->global)
        fail_on(symbol, "unbound variable");
    return symbol;
}

INLINE void set_global(struct symbol *symbol, value content)
{
    STORE(symbol, global, content);
}

INLINE void set_box(struct box *box, value content)
{
    STORE(box, content, content);
}

void execute(const struct code *code)
{
    static const struct instruction call_and_halt[] = {{.operation = OP_CALL}, {.operation = OP_HALT}};
    struct registers machine = {call_and_halt, stack.base, stack.base};
    push_closure(&machine, code, 0);

    for (;;) {
        const struct instruction *instruction = machine.next++;
        intptr_t operand = instruction->operand;
        switch (instruction->operation) {
        case OP_IMMEDIATE:
            *machine.top++ = (value)operand;
            break;
        case OP_CONSTANT:
            *machine.top++ = constants.items[operand];
            break;
        case OP_LOCAL:
            *machine.top++ = machine.frame[operand];
            break;
        case OP_CAPTURED:
            *machine.top++ = ((struct closure *)machine.frame[0])->captured[operand];
            break;
        case OP_GLOBAL:
            *machine.top++ = bound_symbol(operand)->global;
            break;
        case OP_SET_LOCAL:
            machine.frame[operand] = *--machine.top;
            break;
        case OP_SET_GLOBAL:
            set_global(bound_symbol(operand), *--machine.top);
            break;
        case OP_DEFINE:
            set_global(constants.items[operand], *--machine.top);
            break;
        case OP_BOX:
            stack.top = machine.top;
            machine.frame[operand] = make_box(types.box, machine.frame[operand]);
            break;
        case OP_UNBOX:
            machine.top[-1] = ((struct box *)machine.top[-1])->content;
            if (!machine.top[-1])
                fail_on(constants.items[operand], "variable used before its definition");
            break;
        case OP_SET_BOX:
            machine.top -= 2;
            set_box(machine.top[1], machine.top[0]);
            break;
        case OP_POP:
            machine.top--;
            break;
        case OP_SLIDE:
            machine.top -= instruction->count;
            machine.top[-1] = (machine.top - 1)[instruction->count];
            break;
        case OP_JUMP:
            machine.next = instruction + operand;
            break;
        case OP_JUMP_IF_FALSE:
            if (*--machine.top == FALSE)
                machine.next = instruction + operand;
            break;
        case OP_CLOSURE:
            push_closure(&machine, (const struct code *)operand, instruction->count);
            break;
        case OP_CALL:
            machine.frame += operand;
            call(&machine);
            break;
        case OP_TAIL_CALL:
            machine.next = machine.frame[operand];
            replace_frame(&machine, 1 + instruction->count);
            call(&machine);
            break;
        case OP_RETURN:
            machine.next = machine.frame[operand];
            return_value(&machine, machine.top[-1]);
            break;
        case OP_HALT:
            stack.top = stack.base;
            return;
        }
    }
}
