/* What fills the heap: live objects and bytes by type. docs/census.md says how objects get their names. */
#ifndef LUCIDGC_CENSUS_H
#define LUCIDGC_CENSUS_H

#include "base.h"

/* Whether every global collection takes one. The same as the option census. */
LGC_API void lgc_set_census(bool enabled);
LGC_API bool lgc_census_is_on(void);

enum {
    /* Also count the references from each type to each other, which takes a walk of the heap. */
    LGC_CENSUS_REFERENCES = 1
};

/* Runs a global collection that takes one, whatever the options say; under nogc it walks from the roots and
 * frees nothing. A hook cannot call it. */
LGC_API bool lgc_take_census(unsigned flags, lgc_error *error);

/* Types of one name count as one. Names stay valid until the process ends. */
typedef struct lgc_census_entry {
    const char *name;
    uint64_t objects;
    uint64_t bytes;       /* by lgc_object_size */
    int64_t growth_bytes; /* since the census before */
    unsigned
        growing_censuses; /* how many in a row, up to this one, have had more bytes than the one before */
} lgc_census_entry;

typedef struct lgc_census {
    uint64_t cycle_id; /* 0 if none has been taken */
    uint64_t time_ns;
    uint64_t objects;
    uint64_t bytes;
} lgc_census;

/* Of the last census. Fills in up to `capacity` entries, the most bytes first, and returns how many there
 * are.
 */
LGC_API size_t lgc_get_census(lgc_census *census, size_t census_bytes, lgc_census_entry *entries,
                              size_t capacity, size_t entry_bytes);

typedef struct lgc_type_reference {
    const char *from;
    const char *to;
    uint64_t count;
} lgc_type_reference;

/* Of the last census that counted them, the most first. Returns how many there are. */
LGC_API size_t lgc_get_type_references(lgc_type_reference *references, size_t capacity,
                                       size_t reference_bytes);

/* Names an object of Boehm's interface, or returns NULL to leave that to the recognisers. `kind` is as for
 * GC_generic_malloc. The name is copied.
 *
 * It runs with the world stopped, so it must keep away from malloc, stdio and the collector. The object may
 * be new and unwritten, or on a free list of the program's, so it must not trust what it reads there. */
typedef const char *(*lgc_classifier)(const void *object, size_t bytes, int kind, void *data);

/* NULL removes it. Precise objects always have their type's name. */
LGC_API void lgc_set_classifier(lgc_classifier classifier, void *data);

#endif
