/* A mangled name as a tree, by the grammar of the Itanium C++ ABI. Substitutions share nodes, and a node's
 * children are older than it, but for the rest of a list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* The longest names in large programs have a few thousand bytes, and under a node for each. */
    DEMANGLE_MOST_BYTES = 16384,
    DEMANGLE_MOST_NODES = 8192,
    DEMANGLE_MOST_SUBSTITUTIONS = 1024,
    /* It runs on the program's threads and fibers. This allows templates nested about fifteen deep. */
    DEMANGLE_STACK_BYTES = 6144,
};

/* Recursion ends when this has sunk by DEMANGLE_STACK_BYTES. */
#define DEMANGLE_STACK_LEVEL() ((uintptr_t)__builtin_frame_address(0))

/* Zero is none. */
typedef uint16_t node_id;

enum node_kind {
    NODE_TEXT,       /* `number` bytes of `text` */
    NODE_BUILTIN,    /* a type, with its letter in `number` */
    NODE_FORMAT,     /* in `text`, %l and %r are the children, %L and %R them as operands, %n the number */
    NODE_OPERAND,    /* a format that needs no parentheses in an expression */
    NODE_SPECIAL,    /* a format for a constructor or destructor, which has no return type */
    NODE_CONVERSION, /* the operator, to type `left` */
    NODE_LAMBDA,     /* a format, in which template parameters are `auto` */
    NODE_LIST,       /* an element, and the rest */
    NODE_SCOPED,     /* left::right */
    NODE_LOCAL,      /* the same, with a function on the left */
    NODE_TEMPLATE,   /* a name, and a list of arguments */
    NODE_PARAMETER,  /* of a template, by `number` */
    NODE_PACK,       /* a list that is one argument */
    NODE_EXPANSION,  /* of the pattern `left` */
    NODE_PACK_SIZE,
    NODE_FUNCTION,  /* a name, and its signature */
    NODE_SIGNATURE, /* a return type or none, a list of parameters, and qualifiers in `number` */
    NODE_QUALIFIED, /* `left`, with qualifiers in `number` */
    NODE_POINTER,
    NODE_REFERENCE,
    NODE_RVALUE_REFERENCE,
    NODE_MEMBER_POINTER, /* to type `left` in class `right` */
    NODE_ARRAY,          /* of `left`, with dimension `right` */
    NODE_OPERATION,      /* the operator `text` between the children, one of which may be none */
};

enum qualifier {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_VOLATILE = 1 << 1,
    QUALIFIER_RESTRICT = 1 << 2,
    QUALIFIER_LVALUE = 1 << 3,
    QUALIFIER_RVALUE = 1 << 4,
    QUALIFIER_NOEXCEPT = 1 << 5,
};

struct demangle_node {
    uint16_t kind, number;
    node_id left, right;
    const char *text;
};

/* False if it does not fit, or a template parameter has no argument. */
bool demangle_print(const struct demangle_node *nodes, node_id root, char *result, size_t capacity);
