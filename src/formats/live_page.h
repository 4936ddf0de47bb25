/* The memory that a running collector shares with the command: its figures, and commands that wait for it.
 *
 * It is a sealed memfd of this name and size, which the command opens through /proc/PID/fd. Neither side
 * trusts what the other has written. The layout is that of LIVE_FORMAT; members may be added in place of the
 * spare bytes, and any other change needs a new number. Texts end with a zero if they are shorter. */
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define LIVE_PAGE_NAME "lucidgc"
#define LIVE_MAGIC UINT64_C(0x00636764636C756C)

enum {
    LIVE_FORMAT = 1,
    LIVE_POOLS = 6,
    LIVE_COLLECTORS = 3,
    LIVE_NAME_BYTES = 32,
    LIVE_PAUSE_BUCKETS = 20,
    LIVE_COMMAND_SLOTS = 8,
};

/* The longest pause that a bucket counts: 10, 25, 50, 100, 250 µs and so on to 10 s. The last has no end. */
static inline uint64_t live_bucket_end_ns(unsigned bucket)
{
    uint64_t end_ns = (uint64_t[]){10000, 25000, 50000}[bucket % 3];
    for (unsigned decade = 0; decade < bucket / 3; decade++)
        end_ns *= 10;
    return bucket < LIVE_PAUSE_BUCKETS - 1 ? end_ns : UINT64_MAX;
}

struct live_usage {
    uint64_t used_bytes;
    uint64_t total_bytes;
    uint64_t max_bytes;
};

struct live_pool {
    char name[LIVE_NAME_BYTES];
    struct live_usage now;
    struct live_usage after_collection; /* all zero before the first */
    uint64_t peak_used_bytes;
};

struct live_collector {
    char name[LIVE_NAME_BYTES];
    uint64_t is_local;
    uint64_t cycles;
    uint64_t cpu_ns;
    uint64_t total_pause_ns;
    uint64_t longest_pause_ns;
    uint64_t pauses[LIVE_PAUSE_BUCKETS]; /* each pause is in one */
};

/* All zero before the first has ended. */
struct live_cycle {
    uint64_t id;
    uint64_t end_ns;
    uint64_t total_pause_ns;
    uint64_t used_bytes_before;
    uint64_t used_bytes_after;
    char type[LIVE_NAME_BYTES];
    char cause[LIVE_NAME_BYTES];
};

/* Times count from the start of the collector. */
struct live_figures {
    uint64_t process_id; /* as the process sees it. A child may still hold its parent's page */
    uint64_t start_unix_ns;
    uint64_t written_ns;
    char version[LIVE_NAME_BYTES];
    char door[LIVE_NAME_BYTES]; /* "boehm", "precise" or "jvm" */
    char policy[LIVE_NAME_BYTES];
    uint64_t has_control_thread;
    uint64_t is_recording; /* to a JFR file */

    struct live_usage heap;
    uint64_t softmx_bytes; /* 0 if there is none */
    uint64_t live_bytes;   /* used after the last global cycle */
    uint64_t allocated_bytes;
    uint64_t promoted_bytes;
    struct live_cycle last_cycle;
    uint64_t pool_count;
    struct live_pool pools[LIVE_POOLS];
    uint64_t collector_count;
    struct live_collector collectors[LIVE_COLLECTORS];
    uint64_t last_pause_ns; /* of any cycle, ended or not. 0 from a library that knows one pause to a cycle */

    /* A JVM's alone. */
    struct live_usage metaspace; /* its maximum is 0 if there is none */
    uint64_t censuses;
    uint64_t discarded_censuses;
    uint64_t incidents;
};

enum live_command_code {
    LIVE_COLLECT = 1,
    LIVE_SET_SOFTMX = 2, /* to `number` bytes; 0 removes it */
    LIVE_CONFIG = 3,     /* the reply has a line "key=value" for each setting */
    LIVE_START_JFR = 4,  /* `text` is the absolute name, and `number` the size limit or 0 */
    LIVE_STOP_JFR = 5,
    LIVE_DUMP = 6,       /* `text` is the absolute name; the reply ends with the path */
    LIVE_SET_CENSUS = 7, /* on if `number` is not 0 */
    /* Collects for a census; `number` has the flags of lgc_take_census. The reply begins with the number of a
     * descriptor of the process and a space. Until the next such command, that is a JFR file with the census
     * and the live sites. */
    LIVE_TAKE_CENSUS = 8,
    /* A JVM's alone. */
    LIVE_SET_OPTIONS = 9, /* `text` is a list of the agent's options, with absolute file names */
    LIVE_INCIDENT = 10,   /* writes an archive; the reply ends with its path */
};

/* A client holds flock on its own opening of the page while it chooses a slot, fills it in and sets QUEUED.
 * The process takes the lowest ticket first, by compare-and-swap, so a client can withdraw a command in the
 * same way. It writes the reply, sets DONE or FAILED and wakes the state as a shared futex. The client that
 * has read the reply sets FREE. If no slot is free, the finished one with the lowest ticket may be taken. */
enum live_command_state {
    LIVE_FREE,
    LIVE_QUEUED,
    LIVE_RUNNING,
    LIVE_DONE,
    LIVE_FAILED,
};

struct live_command {
    atomic_uint state;
    uint32_t code;
    uint64_t ticket;
    uint64_t number;
    char text[PATH_MAX];
    char reply[PATH_MAX + 512]; /* for people: what was done, or why it was not */
};

struct live_page {
    uint64_t magic; /* written last */
    uint32_t format;
    /* A client sets this to 1 and wakes it as a shared futex. The process then clears it, runs the queued
     * commands and writes its figures anew: on its next slow path of allocation, or on its control thread. */
    atomic_uint doorbell;
    /* Odd while the figures are being written. A copy is whole if this was even and has not changed. */
    atomic_uint sequence;
    uint64_t last_ticket; /* guarded by the flock */
    struct live_figures figures;
    char spare[4096 - 32 - sizeof(struct live_figures)];
    struct live_command commands[LIVE_COMMAND_SLOTS];
};

/* The process's side. */

void live_page_write_figures(struct live_page *page, const struct live_figures *figures);
void live_figures_count_pause(struct live_figures *figures, struct live_collector *collector,
                              uint64_t pause_ns);

/* The queued one with the lowest ticket, or NULL. */
struct live_command *live_page_oldest_command(struct live_page *page);
/* False if its client has withdrawn it. */
bool live_command_begin(struct live_command *command);
/* Returns `is_done`. */
bool live_command_reply(struct live_command *command, bool is_done, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void live_command_end(struct live_command *command, bool is_done);
