/* The settings that users choose, and their one parser, shared by the library and the command. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* About the JDK's own default. Its newer half holds some 200,000 cycles. */
#define DEFAULT_JFR_LIMIT_BYTES (256 * MIB)

/* Of which the option utilization is a share. */
#define UTILIZATION_WINDOW_US UINT64_C(60000)

enum policy_choice {
    POLICY_DEFAULT,
    POLICY_OPTTHRUPUT,
    POLICY_NOGC,
    POLICY_GENCON,
    POLICY_OPTAVGPAUSE,
    POLICY_BALANCED,
    POLICY_METRONOME,
};

/* For a switch whose default is not simply off. */
enum switch_choice {
    SWITCH_DEFAULT,
    SWITCH_OFF,
    SWITCH_ON,
};

enum compact_choice {
    COMPACT_DEFAULT,
    COMPACT_AUTO,
    COMPACT_ALWAYS,
    COMPACT_NEVER,
};

/* From when on a continuation's stack is released if it dies. */
enum tracking_choice {
    TRACK_DEFAULT,
    TRACK_CREATED,
    TRACK_STARTED,
    TRACK_NEVER,
};

enum tgc_choice {
    TGC_DEFAULT,
    TGC_BRIEF,
    TGC_VERBOSE,
};

/* After which collections fragmentation is estimated. */
enum estimate_choice {
    ESTIMATE_DEFAULT,
    ESTIMATE_ALL,
    ESTIMATE_GLOBAL,
    ESTIMATE_LOCAL,
    ESTIMATE_OFF,
};

/* Who runs the commands of "lucidgc ctl". */
enum control_choice {
    CONTROL_DEFAULT,
    CONTROL_ALLOCATION,
    CONTROL_THREAD,
    CONTROL_OFF,
};

/* Eight chunks, each a few times its metadata. */
enum {
    SMALLEST_JFR_BYTES = 256 << 10
};

/* Far beyond what marking can use, so a larger number is a slip. */
enum {
    MOST_GC_THREADS = 1024
};

/* All zero means that nothing was chosen. */
struct options {
    enum policy_choice policy;
    size_t max_heap_bytes;
    size_t initial_heap_bytes;
    size_t softmx_bytes;
    size_t collect_every_bytes;
    unsigned gc_threads; /* markers, the collecting thread included */
    bool verify;
    bool poison;

    size_t min_heap_bytes;
    unsigned gc_time_ratio;
    unsigned checkpoint_threads;
    enum switch_choice dynamic_threads;
    enum switch_choice explicit_gc;
    enum switch_choice large_object_area;
    bool single_pool;
    unsigned concurrent_threads;
    enum switch_choice concurrent_mark;

    /* For precise objects alone. */
    size_t nursery_bytes; /* stands for whichever of the next two is not given */
    size_t min_nursery_bytes;
    size_t max_nursery_bytes;
    unsigned new_ratio;
    unsigned initial_tenure;
    unsigned max_tenure;
    enum switch_choice buffers;
    size_t min_buffer_bytes;
    size_t initial_buffer_bytes;
    size_t buffer_waste_bytes;
    size_t off_heap_from_bytes;
    enum compact_choice compact;
    enum tracking_choice continuations;
    unsigned unload_after;
    unsigned excessive_ratio;
    uint64_t pause_target_ns;
    uint64_t quantum_ns;
    unsigned utilization;

    /* The recorder's. */
    size_t jfr_max_bytes;
    unsigned verbose_gc_files;
    unsigned verbose_gc_cycles;
    enum tgc_choice tgc_level;
    enum estimate_choice fragmentation_estimate;
    enum switch_choice allocation_statistics;
    enum control_choice control;
    bool census;
    bool census_references;
    uint64_t census_interval_ns;
    unsigned alert_share;
    unsigned alert_growth;
    enum switch_choice sites;
    size_t sample_interval_bytes;
    /* "-" is standard error. file_name.h says what else a name can hold. */
    char jfr_path[PATH_MAX];
    char verbose_gc_path[PATH_MAX];
    char tgc_path[PATH_MAX];
    char pprof_path[PATH_MAX];
    char dump_path[PATH_MAX];

    char log_path[PATH_MAX];
};

/* Why a text was refused: one line, without the program's name or a newline. */
struct options_error {
    char message[512];
};

/* Applies a list such as "policy=nogc,max-heap=2g" or "-Xmx2g -Xgcthreads4" on top of `options`. */
bool options_parse(struct options *options, const char *text, struct options_error *error);

/* Refuses values that contradict each other, such as an initial heap above the maximum. */
bool options_check(const struct options *options, struct options_error *error);

/* The key of the first option whose value differs between the two, or NULL. */
const char *options_first_difference(const struct options *one, const struct options *other);

void options_copy_recording(struct options *to, const struct options *from);

/* Reads a size such as "4096", "512m", "2G", "2GiB" or "1.5 GB". */
bool options_parse_size(const char *text, size_t *bytes);
