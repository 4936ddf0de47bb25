/* What one count of the heap has found, by either method. Classes are named as events/java_name.h says. */
#pragma once

#include "formats/intern.h"
#include "jvm/collection.h"

enum census_trigger {
    TRIGGER_COLLECTION,
    TRIGGER_TIMER,
    TRIGGER_SIGNAL,
    TRIGGER_REQUEST,
    TRIGGER_INCIDENT,
};

struct census_facts {
    uint64_t id;
    uint64_t time_ns;
    enum census_trigger trigger;
    char cause[CAUSE_BYTES];
    bool is_walked; /* or else JVMTI has counted */
    bool leaves_out_eden;
    bool is_in_pause;
    uint64_t collection_ns;
    uint64_t pause_added_ns;
    uint64_t counting_ns;
    struct usage usage;
};

/* The number of a name in the tally; 0 for none. */
typedef uint32_t class_id;

struct class_count {
    uint64_t objects;
    uint64_t bytes;
    /* Carried from one census to the next. */
    unsigned growing_censuses;
    bool is_over_share, is_over_size;
    bool is_listed; /* by the filters */
};

enum holder_kind {
    HOLDER_FIELD,
    HOLDER_ELEMENT,
    HOLDER_STATIC,
    HOLDER_CHAIN,
    HOLDER_ROOT,
};

enum {
    HOLDER_SAMPLES = 64,
    MOST_SUSPECTS = 3,
    MOST_HOLDER_STEPS = 16,
};

/* From objects of a class up to what keeps them. */
struct holder_path {
    class_id held;
    size_t step_count;
    struct holder_step {
        class_id holder;
        enum holder_kind kind;
        unsigned samples; /* that it leads to */
    } steps[MOST_HOLDER_STEPS];
};

struct reference_key {
    class_id from, to;
};

struct tally {
    struct census_facts facts;
    bool lacks_memory;
    bool lacks_references;          /* some found no memory, so none are reported */
    struct intern_table classes;    /* of struct class_count; some only hold others, and have no objects */
    struct intern_table references; /* from struct reference_key to a uint64_t */
    size_t path_count;
    struct holder_path paths[MOST_SUSPECTS];
};

/* NULL if memory has run out. */
struct tally *tally_make(void);
void tally_free(struct tally *tally);

/* Both add what they do not find. */
class_id tally_class(struct tally *tally, const char *name);
class_id tally_statics_of(struct tally *tally, class_id class);

void tally_add_objects(struct tally *tally, class_id class, uint64_t objects, uint64_t bytes);
void tally_add_references(struct tally *tally, class_id from, class_id to, uint64_t count);

/* Valid until a class is added. */
static inline struct class_count *tally_count(const struct tally *tally, class_id class)
{
    return intern_value(&tally->classes, class);
}

static inline const char *tally_name(const struct tally *tally, class_id class)
{
    return intern_key(&tally->classes, class);
}

#define FOR_EACH_CLASS(class, tally)                                                                         \
    for (class_id(class) = 0; ((class) = intern_next(&(tally)->classes, (class)));)
