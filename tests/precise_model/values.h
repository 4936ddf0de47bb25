/* Values as the heap holds them and as the shadow graph does. */
#pragma once

#include "dice.h"

#include <lucidgc/lucidgc.h>

enum tagging {
    UNTAGGED,
    LOW_TAGS,
    NAN_BOXING,
};

/* In the shadow graph: a node and its tag, or no node and a whole immediate. */
struct edge {
    struct node *node;
    uintptr_t bits;
};

/* A real word with the node that it should refer to, if any. Valid until the next safepoint. */
struct value {
    struct node *node;
    void *word;
};

#define NO_VALUE ((struct value){NULL, NULL})
#define ADDRESS_MASK ((UINT64_C(1) << 47) - 8)

static inline void *object_of(struct value value)
{
    return (void *)((uintptr_t)value.word & ADDRESS_MASK);
}

static inline struct edge edge_of(struct value value)
{
    return (struct edge){value.node, (uintptr_t)value.word & (value.node ? ~ADDRESS_MASK : UINTPTR_MAX)};
}

lgc_tagging tagging_of_run(void);

/* A reference with one of the tags that the run allows. */
struct value reference_to(struct random *dice, struct node *node, void *object);

/* A handle that keeps an object which has no shadow, or NULL, and what it holds now. */
lgc_handle *handle_for(lgc_thread *thread, void *object);
void *object_in(lgc_thread *thread, const lgc_handle *handle);

/* Never NULL. It often differs from a reference to `decoy` only in its tag. */
struct value immediate(struct random *dice, const void *decoy);
