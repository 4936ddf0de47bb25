/* The machine's stack. Every collection reads all roots, so only the newest part of the stack is one.
 * The rest is spilled into the heap, where it grows old like any other data and scavenges pass it by. */
#ifndef SCHEME_STACK_H
#define SCHEME_STACK_H

#include "value.h"

/* No closure's frame begins further from the base. Ordinary recursion stays below it, and a scavenge reads
 * this much in a few microseconds. */
enum {
    SHALLOW_WORDS = 4096
};

/* [base, top) are roots, and continue the words in `spilled`. Return addresses are among them: the collector
 * leaves addresses outside its heap alone. Frames hold no pointers to each other, so they can be moved. */
struct stack {
    value *base;
    value *top;
    size_t capacity;
    struct segment *spilled;
};
extern struct stack stack;

void stack_start(void);

/* Makes room for `words` above the shallow part. It may change `base`. */
void stack_reserve(size_t words);

/* Moves the lowest `words` into the heap, and the rest down. */
void stack_spill(size_t words);

/* Brings back at least `words`. */
void stack_refill(size_t words);

#endif
