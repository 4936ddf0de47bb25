/* What the compiler makes and the machine runs. Code lies outside the heap and is never freed.
 *
 * A procedure's frame on the stack is: the closure, its arguments, where to return to, and then local
 * variables and intermediate results. A closure has copies of the variables that it uses, so a variable that
 * can change is kept in a box. */
#ifndef SCHEME_CODE_H
#define SCHEME_CODE_H

#include "array.h"

enum operation {
    OP_IMMEDIATE,     /* push the operand, a value that is no object */
    OP_CONSTANT,      /* push the constant at that index */
    OP_LOCAL,         /* push that slot of the frame */
    OP_CAPTURED,      /* push that variable of the closure */
    OP_GLOBAL,        /* push the value of the symbol that is that constant */
    OP_SET_LOCAL,     /* pop into that slot */
    OP_SET_GLOBAL,    /* pop into that symbol, which must have a value */
    OP_DEFINE,        /* the same, but it need not */
    OP_BOX,           /* put that slot's value in a new box */
    OP_UNBOX,         /* replace a box by its content; the operand is the constant that names it */
    OP_SET_BOX,       /* pop a box, then its new content */
    OP_POP,           /* drop the top value */
    OP_SLIDE,         /* drop `count` values from under the top one */
    OP_JUMP,          /* go on that many instructions from here */
    OP_JUMP_IF_FALSE, /* the same if the value that it pops is #f */
    OP_CLOSURE,       /* pop `count` variables and push a closure of that code */
    OP_CALL,          /* call the procedure in that slot, with the `count` arguments above it */
    OP_TAIL_CALL,     /* the same in place of this frame, whose return address is in that slot */
    OP_RETURN,        /* return the top value, to the address in that slot */
    OP_HALT,
};

struct instruction {
    enum operation operation;
    uint32_t count;
    intptr_t operand;
};

struct code {
    size_t name; /* the constant that holds a symbol, or #f */
    size_t required_arguments;
    bool takes_rest;
    struct instruction instructions[];
};

/* The objects that code refers to. They are roots. */
struct constants {
    ARRAY_MEMBERS(value);
};
extern struct constants constants;

void constants_start(void);

/* Keeps a value for good, and returns its index. */
size_t add_constant(value constant);

#endif
