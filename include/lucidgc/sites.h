/* Who allocated what: estimates from samples, for each stack and type. docs/sites.md says how good they are.
 * The options "sites" and "sample-interval" start and stop the sampling. */
#ifndef LUCIDGC_SITES_H
#define LUCIDGC_SITES_H

#include "base.h"

/* The mean number of bytes between two samples, or 0 if none are taken. */
LGC_API size_t lgc_site_interval(void);

/* Programs fill in arrays of it, so it will never grow. */
typedef struct lgc_site_frame {
    const char *function; /* NULL for stripped code */
    const char *file;     /* may be NULL */
    unsigned line;        /* may be 0 */
    /* These three are of native frames only. */
    const char *module;
    uintptr_t address; /* to return to */
    uintptr_t offset;  /* in the module, as addr2line takes it */
} lgc_site_frame;

enum {
    LGC_MOST_RUNTIME_FRAMES = 64
};

/* Describes the calling thread's interpreted or compiled procedures, innermost first, and returns how many.
 * The frames are zeroed, and the texts are copied. They come before the native frames in a sample's stack.
 *
 * It runs inside an allocation, with the collector's lock held, so it must not call the collector or wait for
 * a thread that may. It may read objects, which stay where they are meanwhile. */
typedef size_t (*lgc_frame_source)(lgc_site_frame *frames, size_t capacity, void *data);

/* For all threads. NULL removes it. */
LGC_API void lgc_set_frame_source(lgc_frame_source source, void *data);

/* Only the library makes these, and it may add members. */
typedef struct lgc_site {
    const char *type;
    uint64_t allocated_objects; /* since sampling began */
    uint64_t allocated_bytes;
    uint64_t live_objects; /* those of them that have not been freed or found dead */
    uint64_t live_bytes;
    size_t frame_count;
    bool is_truncated; /* outer frames are missing */
} lgc_site;

/* Calls `visit` for each site, in no order. The site is valid during that call, which holds the collector's
 * lock, and must call nothing of the collector's but the next function. */
LGC_API void lgc_visit_sites(void (*visit)(const lgc_site *site, void *data), void *data);

/* Index 0 is the innermost. The texts are valid until the next call, or the end of the visit. */
LGC_API lgc_site_frame lgc_site_frame_at(const lgc_site *site, size_t index);

#endif
