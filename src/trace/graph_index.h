/* A set of objects that numbers its members, in a thirty-second of the heap's size. */
#pragma once

#include "heap/space.h"
#include "trace/address_map.h"

enum {
    INDEX_WORD_BYTES = sizeof(uintptr_t),
    INDEX_GROUP_BYTES = 64 * INDEX_WORD_BYTES,
};

/* One bit for each word at which an object may start. */
struct index_group {
    uint64_t members;
    union {
        uint64_t flags;        /* until it is numbered. A member is waiting; any other is barred */
        uint64_t first_number; /* afterwards */
    };
};

struct graph_index {
    struct index_group *groups;
    size_t group_count;
    struct address_map off_heap; /* their tags say which are waiting */
    size_t count;
    bool has_failed; /* for lack of memory */
};

#define INDEX_ABSENT SIZE_MAX

bool index_init(struct graph_index *index);
void index_free(struct graph_index *index);

/* Keeps an object in the heap's blocks from being added. False if it was barred already. */
bool index_bar(struct graph_index *index, const char *object);

/* False if it is a member already, or barred. */
bool index_add(struct graph_index *index, const char *object);
bool index_has(const struct graph_index *index, const char *object);

/* Has a member wait for index_take_waiting, which may be given more to wait while it runs. */
void index_set_waiting(struct graph_index *index, const char *object);
void index_take_waiting(struct graph_index *index, void (*visit)(const char *object, void *context),
                        void *context);

/* Ends all changes. Members are then numbered from 0, in the order in which index_visit shows them. */
void index_number(struct graph_index *index);
size_t index_number_of(const struct graph_index *index, const char *object);
void index_visit(const struct graph_index *index, void (*visit)(const char *object, void *context),
                 void *context);
