/* One of the JVM's collections, or one pause of a concurrent cycle. */
#pragma once

#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/steps.h"
#include "jvm/hotspot/usage.h"

/* Times are by events_now_ns. */
struct collection {
    uint64_t id; /* the agent's own count, from 1. A Remark and its Cleanup share one */
    enum collection_kind kind;
    enum collection_step step;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t earlier_pauses_ns; /* of its cycle */
    char cause[CAUSE_BYTES];
    unsigned tenuring_threshold;
    bool has_sizes;      /* not if another followed it in the same pause */
    bool is_unannounced; /* its sizes then leave out the second survivor space */
    struct usage before;
    struct usage after;
};
