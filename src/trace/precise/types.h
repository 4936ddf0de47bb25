/* The table of types. Running threads change it under its own lock, which is never held at a safepoint. */
#pragma once

#include "os/buffer.h"
#include "os/lock.h"

#include <lucidgc/types.h>

/* A loader, or what stands for one anonymous type. Its types live as long as its owner. */
struct lgc_loader {
    void *owner;
    struct lgc_loader *parent; /* the loader of an anonymous type, if it has one */
    bool is_anonymous;
    bool has_marked_instance; /* by a concurrent marker */
    char *name;
    void *data;
    struct type *types;
    struct lgc_loader *next;
};

struct type {
    lgc_type_info info; /* its names and lists are our copies, and its fields are in order */
    lgc_type number;
    uint64_t bitmap; /* the global one of its layout, for those who read it while threads run */
    struct lgc_loader *keeper;
    struct type *next; /* of that keeper */
};

/* What a trace needs of most objects. Bit n is word n, a field; the header's bit says that there is more. */
struct layout {
    uint64_t bitmaps[2]; /* for a scavenge and for a global trace */
};

enum {
    LAYOUT_HAS_MORE = 1,
    TYPES_PER_PAGE = 1024,
};

struct types {
    struct lock lock;
    struct buffer layouts; /* read only with the world stopped */
    /* Pages never move, so they are read without the lock. */
    struct type **pages[LGC_TYPE_LIMIT / TYPES_PER_PAGE];
};

INTERNAL struct types types;

/* NULL if there is none. */
static inline struct type *type_find(lgc_type number)
{
    struct type **page = number < LGC_TYPE_LIMIT ? types.pages[number / TYPES_PER_PAGE] : NULL;
    return page ? page[number % TYPES_PER_PAGE] : NULL;
}

static inline bool type_is_reference(lgc_type number)
{
    return number >= LGC_TYPE_WEAK && number <= LGC_TYPE_EPHEMERON;
}

static inline bool type_has_values(const struct type *type)
{
    return type->info.field_count || type->info.element_field_count || type->info.trace ||
           type_is_reference(type->number);
}

/* A copy that is not yet in the table, or NULL if there is no memory. */
struct type *type_new(const lgc_type_info *info);
void type_free(struct type *type);

/* These need the lock, or the world stopped. */

/* Enters the type under its number, or under a free one if that is 0. False if there is no room. */
bool types_add(struct type *type);
void types_remove(const struct type *type);

/* Gives the type the description of `other`, which is left with the old one. */
void types_exchange_info(struct type *type, struct type *other);
