/* The configuration, and the constants for generated code. */
#include "api/management.h"
#include "heap/pools.h"
#include "heap/sticky.h"
#include "heap/tally.h"
#include "options/text.h"
#include "policy/overlap.h"
#include "policy/pace.h"
#include "policy/sizing.h"

#include <lucidgc/objects.h>

/* In the order of lgc_config's members. */
static const char keys[][sizeof "compressed-references-mode"] = {
    "policy",
    "young-collector",
    "old-collector",
    "gc-threads",
    "concurrent-threads",
    "dynamic-threads",
    "explicit-gc",
    "explicit-gc-concurrent",
    "pause-target",
    "gc-time-ratio",
    "min-heap",
    "initial-heap",
    "max-heap",
    "softmx",
    "compressed-references",
    "compressed-references-mode",
    "object-alignment",
    "address-bits",
    "min-nursery",
    "max-nursery",
    "new-ratio",
    "buffers",
    "min-buffer",
    "initial-buffer",
    "buffer-waste",
    "initial-tenure",
    "max-tenure",
    "single-pool",
    "large-object-area",
    "off-heap-from",
    "compact",
    "continuations",
    "unload-after",
    "excessive-ratio",
    "checkpoint-threads",
    "concurrent-mark",
    "quantum",
    "utilization",
};

enum {
    KEY_COUNT = sizeof keys / sizeof *keys
};

_Static_assert(KEY_COUNT * sizeof(lgc_setting) == sizeof(lgc_config), "every setting has a key");

static lgc_setting initial(uint64_t number)
{
    return (lgc_setting){LGC_SETTING_INITIAL, number, NULL};
}

static lgc_setting current(uint64_t number)
{
    return (lgc_setting){LGC_SETTING_CURRENT, number, NULL};
}

static lgc_setting named(const char *text)
{
    return (lgc_setting){LGC_SETTING_INITIAL, 0, text};
}

static void describe_heap(lgc_config *config)
{
    config->policy = named(collector.policy->name);
    config->old_collector = named(management_collector_name(false));
    config->min_heap = current(sizing_rules.later_floor_bytes ?: sizing_rules.floor_bytes ?: engine.initial_heap_bytes);
    config->initial_heap = initial(engine.initial_heap_bytes);
    config->max_heap = current(round_down(sizing_max_bytes(), BLOCK_BYTES));
    config->softmx = current(sizing_rules.soft_max_bytes);
    config->compressed_references = initial(false);
    config->object_alignment = initial(engine.precise ? LGC_ALIGNMENT : GRANULE_BYTES);
    config->address_bits = initial(sizeof(void *) * CHAR_BIT);
    config->single_pool = initial(pools.single);
    config->large_object_area = initial(large_area.keeps_free_blocks);
    config->explicit_gc = current(!collector.ignores_explicit_cycles);
    config->explicit_gc_concurrent = initial(false);
}

static void describe_concurrency(lgc_config *config)
{
    bool is_on = collector.policy->overlap && engine.options.concurrent_mark != SWITCH_OFF;
    if (collector.policy->overlap || collector.policy->scavenge)
        config->concurrent_mark = initial(is_on);
    if (is_on && engine.options.policy != POLICY_METRONOME)
        config->concurrent_threads = current(overlap_thread_limit());
}

static void describe_pauses(lgc_config *config, const struct options *options)
{
    if (options->policy == POLICY_METRONOME) {
        config->pause_target = config->quantum = initial(options->quantum_ns);
        config->utilization = initial(options->utilization);
    } else if (collector.policy->scavenge && options->pause_target_ns) {
        config->pause_target = initial(options->pause_target_ns);
    }
}

static void describe_sticky_nursery(lgc_config *config, const struct options *options)
{
    size_t least_bytes = options->min_nursery_bytes ?: options->nursery_bytes;
    if (least_bytes)
        config->min_nursery = current(least_bytes);
    config->max_nursery = current(sticky.nursery_limit_bytes);
}

static void describe_collection(lgc_config *config)
{
    describe_concurrency(config);
    if (collector.policy->scavenge)
        config->young_collector = named(management_collector_name(true));
    if (sticky.is_wanted)
        describe_sticky_nursery(config, &engine.options);
    config->gc_threads = current(collector_marker_limit());
    config->dynamic_threads = current(!collector.fixed_team);
    config->checkpoint_threads = current(engine.options.checkpoint_threads ?: 1);
    if (pace.wanted_ratio)
        config->gc_time_ratio = current(pace.wanted_ratio);
}

static void describe_precise(lgc_config *config, const struct options *options)
{
    static const char *const compactions[] = {
        [COMPACT_AUTO] = "auto", [COMPACT_ALWAYS] = "always", [COMPACT_NEVER] = "never"};
    static const char *const trackings[] = {
        [TRACK_CREATED] = "created", [TRACK_STARTED] = "started", [TRACK_NEVER] = "never"};
    config->buffers = initial(options->buffers == SWITCH_ON);
    config->min_buffer = initial(options->min_buffer_bytes);
    config->initial_buffer = initial(options->initial_buffer_bytes);
    config->buffer_waste = initial(options->buffer_waste_bytes);
    config->off_heap_from = initial(options->off_heap_from_bytes);
    config->continuations = named(trackings[options->continuations]);
    if (!collector.policy->collect)
        return;
    config->compact = named(compactions[options->compact]);
    config->excessive_ratio = initial(options->excessive_ratio);
    describe_pauses(config, options);
    if (!collector.policy->scavenge)
        return;
    config->min_nursery = current(options->min_nursery_bytes);
    config->max_nursery = current(options->max_nursery_bytes);
    size_t nursery_bytes = heap_nursery_bytes();
    config->new_ratio =
        current(excess(heap_summary().capacity_bytes, nursery_bytes) / max_size(nursery_bytes, 1));
    config->initial_tenure = initial(options->initial_tenure);
    config->max_tenure = initial(options->max_tenure);
    config->unload_after = initial(options->unload_after);
}

void management_describe_config(lgc_config *config)
{
    *config = (lgc_config){0};
    describe_heap(config);
    if (collector.policy->collect)
        describe_collection(config);
    if (engine.precise)
        describe_precise(config, engine.precise);
}

void lgc_get_config(lgc_config *result, size_t config_bytes)
{
    lgc_config config;
    MANAGEMENT_LOCK();
    management_describe_config(&config);
    collector_unlock();
    copy_struct(result, config_bytes, &config, sizeof config);
}

const char *lgc_setting_key(size_t index)
{
    return index < KEY_COUNT ? keys[index] : NULL;
}

bool lgc_lookup_setting(const char *key, lgc_setting *setting)
{
    lgc_config config;
    lgc_get_config(&config, sizeof config);
    for (size_t index = 0; key && index < KEY_COUNT; index++) {
        if (text_is_name(text_trimmed(text_of(key)), keys[index])) {
            memcpy(setting, (const char *)&config + index * sizeof *setting, sizeof *setting);
            return true;
        }
    }
    return false;
}

void lgc_get_jit_info(lgc_jit_info *result, size_t info_bytes)
{
    door_require_start(__func__);
    lgc_jit_info info = {0};
    if (engine.precise)
        info = (lgc_jit_info){
            .has_inline_allocation = true,
            .alignment = LGC_ALIGNMENT,
            .smallest_bytes = LGC_SMALLEST_BYTES,
            .largest_inline_bytes = tally ? LGC_ALWAYS_INLINE_BYTES : LGC_LARGEST_INLINE_BYTES,
            .type_shift = LGC_TYPE_SHIFT,
            .cursor_offset = offsetof(lgc_thread, cursor),
            .limit_offset = offsetof(lgc_thread, limit),
            .frames_offset = offsetof(lgc_thread, frames),
            .barrier_mask_offset = offsetof(lgc_thread, barrier_mask),
            .biased_cards_offset = offsetof(lgc_thread, biased_cards),
            .quiet_card_offset = offsetof(lgc_thread, quiet_card),
            .poll_offset = offsetof(lgc_thread, poll),
        };
    info.barrier = engine.barrier;
    info.heap_base = space.base;
    if (engine.barrier != LGC_BARRIER_NONE) {
        info.card_table = space.cards;
        info.card_bytes = 1 << CARD_SHIFT;
        info.card_shift = CARD_SHIFT;
        info.dirty_card = CARD_DIRTY;
    }
    copy_struct(result, info_bytes, &info, sizeof info);
}
