/* Starting the collector for precise objects, and this door's part in the management interface. */
#include "api/management.h"
#include "api/recorder.h"
#include "heap/precise/cards.h"
#include "heap/precise/gaps.h"
#include "heap/precise/nursery.h"
#include "policy/precise/allocate.h"
#include "policy/precise/balanced.h"
#include "policy/precise/concurrent.h"
#include "policy/precise/metronome.h"
#include "policy/precise/steps.h"
#include "policy/precise/young.h"
#include "policy/sizing.h"
#include "trace/classes.h"
#include "trace/precise/census.h"
#include "trace/precise/continuations.h"
#include "trace/precise/references.h"
#include "trace/precise/trace.h"
#include "trace/precise/verify.h"
#include "trace/world.h"

/* Below this, a gap costs more to find than its objects do to allocate. */
#define DEFAULT_MIN_BUFFER_BYTES 256
/* A thread that allocates little should take little of the nursery. */
#define DEFAULT_INITIAL_BUFFER_BYTES (2 * KIB)
/* Under 1% of a full buffer. */
#define DEFAULT_BUFFER_WASTE_BYTES 512
/* From here on, fresh pages cost about what clearing old ones does. */
#define DEFAULT_OFF_HEAP_FROM_BYTES (8 * MIB)

enum {
    DEFAULT_INITIAL_TENURE = 4,
    /* OpenJ9's two. */
    DEFAULT_MAX_TENURE = 14,
    DEFAULT_EXCESSIVE_RATIO = 95,
    /* Their types take memory that only a global cycle frees. */
    DEFAULT_UNLOAD_AFTER = 1024,
};

static bool has_started;

void door_require_start(const char *function)
{
    REQUIRE_IN(function, __atomic_load_n(&has_started, __ATOMIC_ACQUIRE),
               "the collector has not been started; call lgc_start first");
    if (collector.verify && current_mutator)
        verify_frames(function, precise_self(), __builtin_frame_address(0));
}

void door_review_settings(void)
{
    if (collector.policy->scavenge)
        young_set_limits();
}

static void fill_in_defaults(struct options *options)
{
    options->max_tenure = options->max_tenure ?: DEFAULT_MAX_TENURE;
    options->initial_tenure =
        options->initial_tenure ?: (unsigned)min_size(DEFAULT_INITIAL_TENURE, options->max_tenure);
    options->buffers = options->buffers ?: SWITCH_ON;
    options->min_buffer_bytes = round_up(options->min_buffer_bytes ?: DEFAULT_MIN_BUFFER_BYTES, WORD_BYTES);
    options->initial_buffer_bytes =
        round_up(options->initial_buffer_bytes ?: DEFAULT_INITIAL_BUFFER_BYTES, WORD_BYTES);
    options->buffer_waste_bytes = options->buffer_waste_bytes ?: DEFAULT_BUFFER_WASTE_BYTES;
    options->off_heap_from_bytes = options->off_heap_from_bytes ?: DEFAULT_OFF_HEAP_FROM_BYTES;
    options->compact = options->compact ?: COMPACT_AUTO;
    options->continuations = options->continuations ?: TRACK_CREATED;
    options->unload_after = options->unload_after ?: DEFAULT_UNLOAD_AFTER;
    options->excessive_ratio = options->excessive_ratio ?: DEFAULT_EXCESSIVE_RATIO;
}

static bool check_setup(const lgc_setup *setup, lgc_error *error)
{
    const lgc_tagging *tags = &setup->tagging;
    if ((tags->high_tag | tags->ignored_high_bits) << (64 - CPU_ADDRESS_BITS))
        return refuse_call(error,
                           "the tagging uses bits that addresses need; high_tag and ignored_high_bits must "
                           "lie in the top %d bits",
                           64 - CPU_ADDRESS_BITS);
    if (tags->high_tag & tags->ignored_high_bits)
        return refuse_call(
            error, "the tagging's high_tag and ignored_high_bits overlap; a bit can be only one of them");
    if (setup->barriers & ~(unsigned)(LGC_BARRIER_CHECKED | LGC_BARRIER_CARD))
        return refuse_call(
            error, "the barriers %#x include an unknown one; use LGC_BARRIER_CHECKED or LGC_BARRIER_CARD",
            setup->barriers);
    return true;
}

static bool check_barriers(const lgc_setup *setup, lgc_error *error)
{
    if (engine.options.policy == POLICY_METRONOME && setup->barriers == LGC_BARRIER_CARD)
        return refuse_call(
            error, "policy metronome needs a barrier that sees each value before it is overwritten, and "
                   "this runtime can only mark cards; choose optavgpause, gencon or balanced");
    return true;
}

static const struct policy *chosen_policy(void)
{
    switch (engine.options.policy) {
    case POLICY_OPTTHRUPUT:
        return &precise_optthruput_policy;
    case POLICY_OPTAVGPAUSE:
        return &precise_optavgpause_policy;
    case POLICY_BALANCED:
        return &balanced_policy;
    case POLICY_METRONOME:
        return &metronome_policy;
    case POLICY_NOGC:
        return &nogc_policy;
    default:
        return &gencon_policy;
    }
}

static bool add_own_type(lgc_type number, lgc_type_info info)
{
    struct type *type = type_new(&info);
    if (type)
        type->number = number;
    return type && types_add(type);
}

static bool add_own_types(void)
{
    size_t bytes = sizeof(struct reference);
    return add_own_type(LGC_TYPE_WEAK, (lgc_type_info){.name = "weak reference", .bytes = bytes}) &&
           add_own_type(LGC_TYPE_SOFT, (lgc_type_info){.name = "soft reference", .bytes = bytes}) &&
           add_own_type(LGC_TYPE_EPHEMERON, (lgc_type_info){.name = "ephemeron", .bytes = bytes}) &&
           add_own_type(LGC_TYPE_CONTINUATION, (lgc_type_info){.name = "continuation",
                                                               .bytes = sizeof(struct continuation),
                                                               .trace = continuation_trace});
}

static void finish_continuations(struct precise_thread *thread)
{
    if (thread->running)
        continuation_finish(thread->running);
    if (thread->host)
        continuation_finish(thread->host);
    thread->running = thread->host = NULL;
    thread->own_frames = NULL;
}

/* A thread that has ended in a continuation is back on its own stack, which has been unwound. */
static void abandon_stacks(struct mutator *mutator)
{
    mutator_leave_blocked(mutator);
    finish_continuations((struct precise_thread *)mutator);
}

static void retire_thread(struct mutator *mutator)
{
    struct precise_thread *thread = (struct precise_thread *)mutator;
    thread_retire_buffers(thread);
    finish_continuations(thread);
}

static object_class class_of_precise_object(const void *object)
{
    return class_named(type_find(lgc_type_of(object))->info.name);
}

static void set_up_door(const lgc_setup *setup)
{
    const lgc_tagging *tags = &setup->tagging;
    tagging = (struct tagging){.kept_bits = ~(tags->ignored_high_bits | (LGC_ALIGNMENT - 1)),
                               .origin = (uintptr_t)space.base + tags->high_tag,
                               .low_tags = tags->low_tags ?: 1,
                               .address_bits = ~(tags->ignored_high_bits | tags->high_tag)};
    precise_options = engine.options;
    fill_in_defaults(&precise_options);
    engine.precise = &precise_options;
    heap_settings.poison |= collector.verify;
    sizing_rules.off_heap_from_bytes = precise_options.off_heap_from_bytes;
    mixed.least_gap_bytes = precise_options.min_buffer_bytes;
    mixed.waste_bytes = precise_options.buffer_waste_bytes;
    mixed.needs_room_to_compact = collector.policy->collect && precise_options.compact != COMPACT_NEVER;
    mixed.has_nursery = collector.policy->scavenge != NULL;
    class_of = class_of_precise_object;
    census_taker = &precise_census_taker;
    gap_keeper = &mixed_gap_keeper;
    precise_allocation_init();
    if (!trace_init() || !add_own_types())
        os_fatal("cannot start: out of memory");
    barrier_sees_all = collector.verify;
    if (!collector.policy->overlap)
        return;
    engine.barrier = setup->barriers == LGC_BARRIER_CARD ? LGC_BARRIER_CARD : LGC_BARRIER_CHECKED;
    card_rules = (struct card_rules){.are_kept = mixed.has_nursery,
                                     .bypass_decks = engine.barrier == LGC_BARRIER_CARD};
    if (mixed.has_nursery) {
        birth_source = &eden_source;
        young_init(&engine.options);
        engine.initial_heap_bytes = max_size(engine.initial_heap_bytes, heap_summary().capacity_bytes);
    }
    concurrent_init();
    if (collector.policy == &balanced_policy)
        balanced_init();
    if (collector.policy == &metronome_policy)
        metronome_init();
}

static bool start(const lgc_setup *setup, lgc_error *error)
{
    if (has_started)
        return refuse_call(error, "the collector has already been started; a process has only one");
    world.cooperative = true;
    world.stop_signal = 0;
    world.mutator_bytes = sizeof(struct precise_thread);
    world.abandon_stacks = abandon_stacks;
    world.retire = retire_thread;
    /* A call that was refused may have left some. */
    engine.options = (struct options){0};
    if (!engine_parse_options(&engine.options, setup->options, NULL, error) ||
        !check_barriers(setup, error) ||
        !engine_start(chosen_policy(), (struct space_needs){.precise = true}, error))
        return false;
    set_up_door(setup);
    __atomic_store_n(&has_started, true, __ATOMIC_RELEASE);
    recorder_begin("precise");
    return true;
}

bool lgc_start(const lgc_setup *given, size_t setup_bytes, lgc_error *error)
{
    lgc_setup setup;
    if (!accept_struct(&setup, sizeof setup, given, setup_bytes, "lgc_setup", error) ||
        !check_setup(&setup, error))
        return false;
    collector_lock();
    bool started = start(&setup, error);
    collector_unlock();
    return started;
}
