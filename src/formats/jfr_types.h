/* The types that a recording declares. jfr_schema.c has their fields, in the order in which they are written.
 */
#pragma once

#include "formats/bytes.h"

/* Readers know types by name, so the numbers may change. Each fits one byte. */
enum jfr_type {
    JFR_METADATA = 0,
    JFR_CHECKPOINT = 1,

    JFR_BOOLEAN = 4,
    JFR_CHAR,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_BYTE,
    JFR_SHORT,
    JFR_INT,
    JFR_LONG,
    JFR_STRING,

    JFR_LABEL,
    JFR_CATEGORY,
    JFR_CONTENT_TYPE,
    JFR_TIMESPAN,
    JFR_TIMESTAMP,
    JFR_DATA_AMOUNT,
    JFR_UNSIGNED,
    JFR_MEMORY_ADDRESS,
    JFR_PERCENTAGE,

    JFR_SYMBOL,
    JFR_FRAME_TYPE,
    JFR_GC_NAME,
    JFR_GC_CAUSE,
    JFR_GC_WHEN,
    JFR_REFERENCE_TYPE,
    JFR_NARROW_OOP_MODE,
    JFR_THREAD_GROUP,
    JFR_THREAD,
    JFR_CLASS_LOADER,
    JFR_PACKAGE,
    JFR_CLASS,
    JFR_METHOD,
    JFR_STACK_FRAME,
    JFR_STACK_TRACE,
    JFR_VIRTUAL_SPACE,
    JFR_ROOT_SYSTEM,
    JFR_ROOT_TYPE,
    JFR_OLD_OBJECT,
    JFR_OLD_OBJECT_ARRAY,
    JFR_OLD_OBJECT_FIELD,
    JFR_OLD_OBJECT_ROOT,
    JFR_REFERENCE,

    /* Never declared, so readers skip it. It is the "L" of a chunk's "FLR"; jfr_file.c says why. */
    JFR_FILLER = 'L',

    JFR_GC_CONFIGURATION,
    JFR_HEAP_CONFIGURATION,
    JFR_YOUNG_CONFIGURATION,
    JFR_TLAB_CONFIGURATION,
    JFR_SURVIVOR_CONFIGURATION,
    JFR_GARBAGE_COLLECTION,
    JFR_YOUNG_COLLECTION,
    JFR_OLD_COLLECTION,
    JFR_HEAP_SUMMARY,
    JFR_PAUSE,
    JFR_PAUSE_LEVEL_1,
    JFR_PAUSE_LEVEL_2,
    JFR_PAUSE_LEVEL_3,
    JFR_PAUSE_LEVEL_4,
    JFR_CONCURRENT,
    JFR_CONCURRENT_LEVEL_1,
    JFR_CPU_TIME,
    JFR_REFERENCE_STATISTICS,
    JFR_SYSTEM_GC,
    JFR_TENURING_DISTRIBUTION,
    JFR_ALLOCATION_REQUIRING_GC,
    JFR_THREAD_ALLOCATION,
    JFR_OBJECT_COUNT,
    JFR_OBJECT_COUNT_AFTER_GC,
    JFR_ALLOCATION_SAMPLE,
    JFR_OLD_OBJECT_SAMPLE,

    JFR_PROCESS,
    JFR_CYCLE,
    JFR_POOL,
    JFR_HEAP_RESIZE,
    JFR_THRESHOLD_CROSSED,
    JFR_OUT_OF_MEMORY,
    JFR_MARK,
    JFR_ALLOCATION_SIZE,
    JFR_FREE_MEMORY,
    JFR_FRAGMENTATION_ESTIMATE,
    JFR_CENSUS,
    JFR_CENSUS_ALERT,
    JFR_TYPE_REFERENCE,
    JFR_LIVE_SITE,
};

/* Appends a metadata record. `label` comes first in it, for whoever searches the file's head.
 * Without `with_types` it declares only what every reader insists on. */
void jfr_write_metadata(struct bytes *out, const char *label, bool with_types);
