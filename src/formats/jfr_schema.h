/* The table of types and fields, from which the metadata follows. It holds no pointers, so a process that
 * does not record never touches its pages. */
#pragma once

#include "formats/jfr_types.h"

enum jfr_row_kind {
    ROW_END,
    /* Each begins a type, whose fields follow. */
    ROW_PLAIN,
    ROW_WRAPPER, /* stands for its one field */
    ROW_ANNOTATION,
    ROW_UNIT, /* an annotation that says how to show a value */
    ROW_EVENT,
    /* Fields. */
    ROW_VALUE,
    ROW_ARRAY,
    ROW_KEY, /* of a constant */
};

enum jfr_unit {
    UNIT_NONE,
    UNIT_UNSIGNED,
    UNIT_BYTES,
    UNIT_ADDRESS,
    UNIT_INSTANT,
    UNIT_TICKS,
    UNIT_NANOSECONDS,
    UNIT_MILLISECONDS,
    UNIT_FRACTION,
};

/* An event's folder in a viewer. */
enum jfr_category {
    CATEGORY_CONFIGURATION,
    CATEGORY_COLLECTOR,
    CATEGORY_HEAP,
    CATEGORY_PHASES,
    CATEGORY_DETAILED,
    CATEGORY_REFERENCE,
    CATEGORY_STATISTICS,
    CATEGORY_APPLICATION,
    CATEGORY_PROFILING,
    CATEGORY_OWN,
};

struct jfr_row {
    uint8_t kind;
    uint8_t type;
    uint8_t detail; /* a field's unit, or an event's category */
    char name[33];
    char label[32];
};

/* Every event has the field startTime before those that are listed. */
extern const struct jfr_row jfr_schema[];
