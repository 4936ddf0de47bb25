/* What the subject needs of a door. */
#pragma once

#include <lucidgc/management.h>

/* Types before TABLE are a struct node. */
enum shape {
    RED,
    GREEN,
    BLUE,
    GARBAGE,
    PLANTED,
    TABLE,
    SHAPE_COUNT
};

extern const char *const shape_names[SHAPE_COUNT];

struct node {
    uint64_t header;
    void *left, *right, *other;
};

struct table {
    uint64_t header;
    void *items[];
};

/* Roots, which have these names in a dump. */
extern void *known_graph, *leak_list;

void door_start(void);
/* NULL if memory has run out. */
void *door_new(enum shape shape, size_t bytes);
void door_store(void *object, void *slot, void *value);

/* Starts a thread named "worker" that alone holds a PLANTED, and allocates for ever. */
void door_start_worker(void);

/* Holds a PLANTED by each further kind of root and edge, and GARBAGE by all that must not retain. */
void door_plant(void);

/* A step that only this door has. False if there is none. */
bool door_run(const char *step);
