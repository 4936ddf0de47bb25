/* Something that befell the JVM, for which there is to be an archive. */
#pragma once

#include "formats/bytes.h"

enum incident_kind {
    INCIDENT_HEAP,
    INCIDENT_METASPACE,
    INCIDENT_THREADS,
    INCIDENT_DEADLOCK,
    INCIDENT_REQUEST,
    INCIDENT_KINDS,
};

enum {
    INCIDENT_DETAIL_BYTES = 256
};

struct incident {
    enum incident_kind kind;
    uint64_t time_ns;
    char detail[INCIDENT_DETAIL_BYTES]; /* may be empty */
    struct bytes thread;                /* the one that failed, with its stack; may be empty */
    uint64_t passed_over;               /* of its kind since the last archive, for the rate limit */
};

static inline const char *incident_kind_name(enum incident_kind kind)
{
    static const char names[][sizeof "metaspace"] = {"heap", "metaspace", "threads", "deadlock", "request"};
    return names[kind];
}

/* Then the agent must neither allocate in the Java heap nor load a class. */
static inline bool incident_is_out_of_memory(enum incident_kind kind)
{
    return kind == INCIDENT_HEAP || kind == INCIDENT_METASPACE;
}
