#include "options/table.h"

enum {
    /* A smaller limit is a forgotten unit, as in "max-heap=512". */
    SMALLEST_HEAP_LIMIT_BYTES = 1 << 20,
};

const struct option_declaration option_table[] = {
    {
        .key = "policy",
        .openj9_prefix = "-Xgcpolicy:",
        .kind = OPTION_POLICY,
        .offset = offsetof(struct options, policy),
        .help = "how to collect: optthruput (the default) or nogc",
    },
    {
        .key = "max-heap",
        .openj9_prefix = "-Xmx",
        .kind = OPTION_SIZE,
        .offset = offsetof(struct options, max_heap_bytes),
        .minimum = SMALLEST_HEAP_LIMIT_BYTES,
        .help = "never grow the heap beyond this size",
    },
    {
        .key = "initial-heap",
        .openj9_prefix = "-Xms",
        .kind = OPTION_SIZE,
        .offset = offsetof(struct options, initial_heap_bytes),
        .minimum = 1,
        .help = "let the heap reach this size before collecting",
    },
    {
        .key = "softmx",
        .openj9_prefix = "-Xsoftmx",
        .kind = OPTION_SIZE,
        .offset = offsetof(struct options, softmx_bytes),
        .minimum = SMALLEST_HEAP_LIMIT_BYTES,
        .help = "stay below this size while the live data allows it",
    },
    {
        .key = "gc-threads",
        .openj9_prefix = "-Xgcthreads",
        .kind = OPTION_COUNT,
        .offset = offsetof(struct options, gc_threads),
        .minimum = 1,
        .maximum = MOST_GC_THREADS,
        .help = "threads that mark, the collecting one included",
    },
    {
        .key = "log",
        .kind = OPTION_FILE,
        .offset = offsetof(struct options, log_path),
        .help = "append a line for each cycle; - is standard error",
    },
    {
        .key = "verify",
        .kind = OPTION_SWITCH,
        .offset = offsetof(struct options, verify),
        .help = "check the heap in every cycle",
    },
    {
        .key = "poison",
        .kind = OPTION_SWITCH,
        .offset = offsetof(struct options, poison),
        .help = "overwrite freed memory, so that its use shows",
    },
    {
        .key = "collect-every",
        .kind = OPTION_SIZE,
        .offset = offsetof(struct options, collect_every_bytes),
        .minimum = 1,
        .help = "collect whenever this much has been allocated",
    },
    {.key = NULL},
};

const struct policy_declaration policy_table[] = {
    {"optthruput", POLICY_OPTTHRUPUT},
    {"nogc", POLICY_NOGC},
    {"gencon", POLICY_DEFAULT},
    {"optavgpause", POLICY_DEFAULT},
    {"balanced", POLICY_DEFAULT},
    {"metronome", POLICY_DEFAULT},
    {.name = NULL},
};

const struct option_declaration *option_take_name(struct text *text, bool (*is_in_key)(char))
{
    struct text after_key = *text;
    text_take_character(&after_key, '-');
    text_take_character(&after_key, '-');
    struct text key = text_take_while(&after_key, is_in_key);
    for (const struct option_declaration *option = option_table; option->key; option++) {
        if (option->openj9_prefix && text_take_name(text, option->openj9_prefix))
            return option;
        if (text_is_name(key, option->key)) {
            *text = after_key;
            return option;
        }
    }
    return NULL;
}
