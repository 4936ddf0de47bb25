/* What the shared tests need from a door. precise/door.c and boehm/door.c each supply it. */
#pragma once

#include <lucidgc/base.h>

/* Every object of the tests begins like this. A blob has no references, and may be of any size. */
struct blob {
    uint64_t header;
    uint64_t stamp;
};

struct node {
    uint64_t header;
    uint64_t stamp;
    void *left;
    void *right;
};

extern const bool door_is_precise;

/* Also attaches the calling thread, and makes roots of the objects in `kept`. */
void door_start(const char *options);

void door_attach(void);
void door_detach(void);
void door_poll(void);

/* NULL if memory has run out. The object's size is exactly `bytes` if that is a power of two from 16. */
struct blob *door_try_blob(size_t bytes);
struct node *door_try_node(void);

/* What events report for a blob. */
lgc_type door_blob_type(void);
