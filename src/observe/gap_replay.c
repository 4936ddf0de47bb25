/* An allocator has two buffers, here called lanes: the main one, and an overflow one for longer objects that
 * the main one lacks room for. An object that does not fit its lane asks for a refill. That abandons the
 * buffer's end, and passes over smaller gaps to the next that is large enough. If there is none nearby, the
 * lane gets an empty span, which objects of all its sizes then fill.
 *
 * Each stride works out the rates of all this from the gaps that are left, as if they lay at random. */
#include "observe/gap_replay.h"

#include "heap/gap_search.h"

enum {
    /* Counts of gaps and refills are in units of 1 / ONE. */
    ONE = 1 << 10,
    SPAN_BYTES = MIXED_SPAN_BLOCKS * BLOCK_BYTES,
    /* Eight to each power of two, from a word to a span, and one more at each size that is asked for. */
    BIN_COUNT = 8 * 13 + 64,
    /* Before it takes an empty span, an object searches the rest of its own and some more. */
    HALF_SPANS_SEARCHED = 2 * MOST_SPANS_SEARCHED + 1,
    /* Strides end early where a size of gap or the blocks run out, so there may be more than planned. */
    MOST_STRIDES = 6 * REPLAY_STRIDES,
};

enum lane {
    LANE_MAIN,
    LANE_OVERFLOW,
    LANE_COUNT
};

struct gap_sum {
    uint64_t count;
    uint64_t bytes;
    uint64_t yield_bytes[LANE_COUNT];
};

/* Gaps of about one size. */
struct bin {
    struct amount initial;
    size_t gap_bytes;
    size_t yield_bytes[LANE_COUNT]; /* what a lane puts into one */
    uint64_t left_count;
    uint64_t filled_count;
    struct gap_sum from_here; /* of those left, in this bin and all larger */
    /* The fractions that the stride fills of all gaps from here on, and passes over of all before. */
    uint64_t filling;
    uint64_t passing;
};

/* A demand on its way through the replay. */
struct flow {
    const struct demand *demand;
    struct bin *first_bin; /* that it fits */
    /* In the stride. */
    uint64_t wanted_bytes;
    uint64_t time_without_room; /* in the main lane, in proportion */
    uint64_t miss;              /* the fraction of its refills that get an empty span */
    uint64_t refills;
    uint64_t block_bytes; /* for large objects */
    /* In all strides. */
    uint64_t all_block_bytes;
};

struct stride {
    uint64_t gap_yield_bytes[LANE_COUNT];
    uint64_t span_bytes[LANE_COUNT];
    uint64_t block_bytes; /* those spans and the large objects */
    uint64_t failures;    /* expected, in units of 1 / ONE */
};

struct replay {
    struct bin bins[BIN_COUNT + 1]; /* the last in use is empty */
    struct bin *bins_end;
    struct flow *lanes[LANE_COUNT + 1]; /* where each begins, and then the large objects */
    struct flow *flows_end;
    size_t span_yield_bytes[LANE_COUNT];
    size_t small_bytes;
    uint64_t initial_gap_count;
    uint64_t initial_span_count;
    uint64_t block_bytes; /* left */
    struct stride stride;
    struct stride total;
    struct flow flows[];
};

#define FOR_EACH_IN_LANE(each, replay, lane)                                                                 \
    for (struct flow * (each) = (replay)->lanes[lane]; (each) < (replay)->lanes[(lane) + 1]; (each)++)

static uint64_t part_of(uint64_t value, uint64_t fraction)
{
    return (uint64_t)((unsigned __int128)value * fraction / WHOLE);
}

static size_t next_step_above(size_t bytes)
{
    size_t step_bytes = (size_t)1 << (63 - __builtin_clzll(bytes) - 3);
    return round_down(bytes, step_bytes) + step_bytes;
}

/* The gaps are listed smallest first. No bin has both some that a demand fits and some that it does not. */
static void sort_gaps(struct replay *replay, const struct demands *demands,
                      const struct free_entry_list *list, struct histogram *remainder)
{
    const struct demand *demand = demands->entries.data;
    const struct demand *demands_end = demand + demands->count;
    size_t limit_bytes = 0;
    replay->bins_end = replay->bins;
    FOR_EACH_FREE_ENTRY (each, list) {
        if (each->type != FREE_GAPS)
            continue;
        if (each->size_bytes < list->least_gap_bytes) {
            histogram_add(remainder, each->size_bytes, each->count);
            continue;
        }
        if (each->size_bytes >= limit_bytes && replay->bins_end < replay->bins + BIN_COUNT) {
            while (demand < demands_end && demand->object_bytes <= each->size_bytes)
                demand++;
            limit_bytes = min_size(next_step_above(each->size_bytes),
                                   demand < demands_end ? demand->object_bytes : SIZE_MAX);
            *replay->bins_end++ = (struct bin){0};
        }
        replay->bins_end[-1].initial.count += each->count;
        replay->bins_end[-1].initial.bytes += each->count * each->size_bytes;
    }
    for (struct bin *bin = replay->bins; bin < replay->bins_end; bin++) {
        /* To the nearest word, so that a few odd gaps do not hide a multiple of an object's size. */
        bin->gap_bytes = round_down(scaled(bin->initial.bytes, 1, bin->initial.count) + sizeof(void *) / 2,
                                    sizeof(void *));
        bin->left_count = bin->initial.count * ONE;
        replay->initial_gap_count += bin->left_count;
    }
    replay->initial_span_count = list->gap_span_count * ONE;
}

static void make_flows(struct replay *replay, const struct demands *demands)
{
    struct bin *bin = replay->bins;
    replay->flows_end = replay->lanes[LANE_MAIN] = replay->flows;
    replay->lanes[LANE_OVERFLOW] = replay->lanes[LANE_COUNT] = replay->flows;
    FOR_EACH_DEMAND (each, demands) {
        while (bin < replay->bins_end && bin->gap_bytes < each->object_bytes)
            bin++;
        *replay->flows_end++ = (struct flow){.demand = each, .first_bin = bin};
        if (each->type == DEMAND_GAPS && each->object_bytes <= 2 * replay->small_bytes)
            replay->lanes[LANE_OVERFLOW] = replay->flows_end;
        if (each->type == DEMAND_GAPS)
            replay->lanes[LANE_COUNT] = replay->flows_end;
    }
}

/* The object that ends a buffer is of each size in proportion to its bytes. One that the buffer could never
 * hold may not come in time, and comes halfway if it does. */
static size_t yield_of(const struct replay *replay, enum lane lane, uint32_t bytes)
{
    uint64_t weights = 0;
    uint64_t end_bytes = 0;
    FOR_EACH_IN_LANE(each, replay, lane)
    {
        uint32_t object_bytes = (uint32_t)each->demand->object_bytes;
        bool fits = object_bytes <= bytes;
        uint64_t weight = fits ? each->demand->share : each->demand->share * bytes / object_bytes;
        weights += weight;
        end_bytes += weight * (fits ? bytes % object_bytes : bytes / 2);
    }
    return bytes - scaled(end_bytes, 1, weights);
}

static void find_yields(struct replay *replay)
{
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        replay->span_yield_bytes[lane] = yield_of(replay, lane, SPAN_BYTES);
        for (struct bin *bin = replay->bins; bin < replay->bins_end; bin++)
            bin->yield_bytes[lane] = yield_of(replay, lane, (uint32_t)bin->gap_bytes);
    }
}

static void begin_stride(struct replay *replay, size_t bytes)
{
    struct gap_sum sum = {0};
    *replay->bins_end = (struct bin){0};
    for (struct bin *bin = replay->bins_end; bin-- > replay->bins;) {
        sum.count += bin->left_count;
        sum.bytes += bin->left_count * bin->gap_bytes;
        for (enum lane lane = 0; lane < LANE_COUNT; lane++)
            sum.yield_bytes[lane] += bin->left_count * bin->yield_bytes[lane];
        bin->from_here = sum;
        bin->filling = bin->passing = 0;
    }
    replay->stride = (struct stride){0};
    for (struct flow *each = replay->flows; each < replay->flows_end; each++)
        each->wanted_bytes = part_of(bytes, each->demand->share);
}

/* How much of the main lane's buffers an object of this size can come in time for. */
static uint64_t open_bytes(const struct replay *replay, const struct flow *flow)
{
    struct gap_sum sum = replay->bins->from_here.count ? flow->first_bin->from_here
                                                       : (struct gap_sum){.count = 1, .bytes = SPAN_BYTES};
    uint64_t object_bytes = sum.count * flow->demand->object_bytes;
    return min_size(sum.bytes - object_bytes / 2, 2 * (sum.bytes - object_bytes));
}

/* Any object goes into the main lane while that has room for it. The less room is left, the fewer sizes do,
 * and the more slowly it shrinks. */
static void ride_in_main_lane(struct replay *replay)
{
    uint64_t own_bytes = 0;
    FOR_EACH_IN_LANE(each, replay, LANE_MAIN)
    own_bytes += each->wanted_bytes;
    if (!own_bytes)
        return;
    uint64_t rate = own_bytes;
    uint64_t room_bytes = replay->bins->from_here.bytes ?: SPAN_BYTES;
    uint64_t whole_bytes = room_bytes;
    uint64_t time = 0;
    FOR_EACH_IN_LANE(each, replay, LANE_OVERFLOW)
    {
        uint64_t bytes = min_size(open_bytes(replay, each), room_bytes);
        time += scaled(scaled(room_bytes - bytes, WHOLE, whole_bytes), own_bytes, rate);
        each->time_without_room = time;
        rate += each->wanted_bytes;
        room_bytes = bytes;
    }
    time += scaled(scaled(room_bytes, WHOLE, whole_bytes), own_bytes, rate);
    uint64_t riding_bytes = 0;
    FOR_EACH_IN_LANE(each, replay, LANE_OVERFLOW)
    {
        uint64_t bytes = scaled(each->wanted_bytes, time - each->time_without_room, time);
        each->wanted_bytes -= bytes;
        riding_bytes += bytes;
    }
    FOR_EACH_IN_LANE(each, replay, LANE_MAIN)
    each->wanted_bytes += scaled(each->wanted_bytes, riding_bytes, own_bytes);
}

/* The chance that a search finds none of the gaps: e to the minus their expected number, by its series. */
static uint64_t chance_of_none(uint64_t gap_count, uint64_t span_count)
{
    enum {
        CERTAIN_FIND = 12
    };
    uint64_t expected = scaled(gap_count, (uint64_t)WHOLE * HALF_SPANS_SEARCHED / 2, span_count);
    if (expected >= (uint64_t)CERTAIN_FIND * WHOLE)
        return 0;
    uint64_t sum = WHOLE;
    for (uint64_t term = 6; term; term--)
        sum = WHOLE + part_of(sum, expected) / term;
    return (uint64_t)WHOLE * WHOLE / sum;
}

/* Returns the fraction of the lane's bytes that go into empty spans. */
static uint64_t find_refills(struct replay *replay, enum lane lane, uint64_t span_count, uint64_t *lane_bytes)
{
    const struct gap_sum *all = &replay->lanes[lane]->first_bin->from_here;
    size_t mean_yield_bytes = scaled(all->yield_bytes[lane], 1, all->count);
    size_t span_yield_bytes = replay->span_yield_bytes[lane];
    /* Per byte in gaps, so many go into spans next; and per byte in spans, into gaps. */
    uint64_t to_spans = 0;
    uint64_t to_gaps = 0;
    FOR_EACH_IN_LANE(each, replay, lane)
    {
        size_t object_bytes = each->demand->object_bytes;
        uint64_t gap_count = each->first_bin->from_here.count;
        bool searches_all = !replay->block_bytes || object_bytes <= replay->small_bytes;
        each->miss = !gap_count ? WHOLE : searches_all ? 0 : chance_of_none(gap_count, span_count);
        each->refills = scaled(each->wanted_bytes, ONE, max_size(object_bytes, mean_yield_bytes));
        if (!gap_count && !replay->block_bytes) {
            replay->stride.failures += each->refills;
            each->wanted_bytes = each->refills = 0;
        }
        *lane_bytes += each->wanted_bytes;
        to_spans += part_of(each->refills, each->miss) * span_yield_bytes / ONE;
        to_gaps += part_of(each->wanted_bytes, WHOLE - each->miss);
    }
    uint64_t in_spans = to_gaps ? scaled(to_spans, WHOLE, to_spans + to_gaps) : WHOLE;
    FOR_EACH_IN_LANE(each, replay, lane)
    each->refills = part_of(part_of(each->refills, WHOLE - in_spans) +
                                part_of(each->wanted_bytes * ONE / span_yield_bytes, in_spans),
                            WHOLE - each->miss);
    return in_spans;
}

static void plan_lane(struct replay *replay, enum lane lane)
{
    if (replay->lanes[lane] == replay->lanes[lane + 1])
        return;
    uint64_t span_count = max_size(
        scaled(replay->initial_span_count, replay->bins->from_here.count, replay->initial_gap_count), ONE);
    uint64_t bytes = 0;
    uint64_t in_spans = find_refills(replay, lane, span_count, &bytes);
    uint64_t bytes_in_spans = part_of(bytes, in_spans);
    replay->stride.span_bytes[lane] = scaled(bytes_in_spans, SPAN_BYTES, replay->span_yield_bytes[lane]);
    replay->stride.block_bytes += replay->stride.span_bytes[lane];
    replay->stride.gap_yield_bytes[lane] = bytes - bytes_in_spans;

    uint64_t yield_bytes = 0;
    FOR_EACH_IN_LANE(each, replay, lane)
    {
        const struct gap_sum *gaps = &each->first_bin->from_here;
        yield_bytes += each->refills *
                       max_size(scaled(gaps->yield_bytes[lane], 1, gaps->count), each->demand->object_bytes);
    }
    uint64_t correction = scaled((bytes - bytes_in_spans) * ONE, WHOLE, yield_bytes);
    FOR_EACH_IN_LANE(each, replay, lane)
    {
        uint64_t gap_count = each->first_bin->from_here.count;
        each->first_bin->filling += scaled(each->refills, correction, gap_count);
        /* With g such gaps to a span, a search that finds one has passed over 1 / (g + 2) of a span. */
        each->first_bin->passing += scaled(each->refills, correction, gap_count + 2 * span_count);
    }
}

static void plan_large(struct replay *replay)
{
    for (struct flow *each = replay->lanes[LANE_COUNT]; each < replay->flows_end; each++) {
        uint64_t objects = scaled(each->wanted_bytes, WHOLE, each->demand->object_bytes);
        each->block_bytes = replay->block_bytes ? part_of(each->demand->span_bytes, objects) : 0;
        replay->stride.block_bytes += each->block_bytes;
        replay->stride.failures += replay->block_bytes ? 0 : part_of(ONE, objects);
    }
}

/* The fraction of the plan after which something runs out, or a request fails. */
static uint64_t settle_plan(struct replay *replay)
{
    uint64_t most = WHOLE;
    uint64_t passing = 0;
    for (struct bin *bin = replay->bins_end; bin-- > replay->bins;) {
        uint64_t own = bin->passing;
        bin->passing = passing;
        passing += own;
    }
    uint64_t filling = 0;
    for (struct bin *bin = replay->bins; bin < replay->bins_end; bin++) {
        bin->filling = filling += bin->filling;
        most = max_size(most, bin->left_count ? bin->filling + bin->passing : 0);
    }
    most = max_size(most, scaled(replay->stride.block_bytes, WHOLE, replay->block_bytes));
    most = max_size(most, scaled(replay->stride.failures, WHOLE, ONE - replay->total.failures));
    return ((uint64_t)WHOLE * WHOLE + most - 1) / most;
}

static void take_stride(struct replay *replay, uint64_t fraction)
{
    for (struct bin *bin = replay->bins; bin < replay->bins_end; bin++) {
        uint64_t filled =
            min_size(part_of(bin->left_count, part_of(bin->filling, fraction)), bin->left_count);
        uint64_t left =
            excess(bin->left_count - filled, part_of(bin->left_count, part_of(bin->passing, fraction)));
        bin->filled_count += filled;
        bin->left_count = left > bin->left_count / ONE + 2 ? left : 0;
    }
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        replay->total.gap_yield_bytes[lane] += part_of(replay->stride.gap_yield_bytes[lane], fraction);
        replay->total.span_bytes[lane] += part_of(replay->stride.span_bytes[lane], fraction);
    }
    for (struct flow *each = replay->lanes[LANE_COUNT]; each < replay->flows_end; each++)
        each->all_block_bytes += part_of(each->block_bytes, fraction);
    replay->block_bytes = excess(replay->block_bytes, part_of(replay->stride.block_bytes, fraction) + 1);
    replay->total.failures += part_of(replay->stride.failures, fraction) + (replay->stride.failures != 0);
}

static void leave_gaps(const struct replay *replay, struct histogram *remainder)
{
    struct amount filled = {0};
    for (const struct bin *bin = replay->bins; bin < replay->bins_end; bin++) {
        uint64_t count = min_size((bin->filled_count + ONE / 2) / ONE, bin->initial.count);
        uint64_t bytes = scaled(bin->initial.bytes, count, bin->initial.count);
        leave_pieces(remainder, bin->initial.bytes - bytes, bin->initial.count - count);
        filled = (struct amount){filled.count + count, filled.bytes + bytes};
    }
    const uint64_t *yields = replay->total.gap_yield_bytes;
    leave_pieces(remainder, excess(filled.bytes, yields[LANE_MAIN] + yields[LANE_OVERFLOW]), filled.count);
}

/* Only whole spans and whole large objects count. Returns their bytes. */
static size_t leave_block_ends(const struct replay *replay, size_t block_bytes, struct histogram *remainder)
{
    size_t taken_bytes = 0;
    size_t flown_bytes = BLOCK_BYTES / 2;
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        flown_bytes += replay->total.span_bytes[lane];
        size_t spans = (min_size(flown_bytes, block_bytes) - taken_bytes) / SPAN_BYTES;
        leave_pieces(remainder, spans * (SPAN_BYTES - replay->span_yield_bytes[lane]), spans);
        taken_bytes += spans * SPAN_BYTES;
    }
    for (const struct flow *each = replay->lanes[LANE_COUNT]; each < replay->flows_end; each++) {
        flown_bytes += each->all_block_bytes;
        size_t objects = (min_size(flown_bytes, block_bytes) - taken_bytes) / each->demand->span_bytes;
        histogram_add(remainder, each->demand->span_bytes - each->demand->object_bytes, objects);
        taken_bytes += objects * each->demand->span_bytes;
    }
    return taken_bytes;
}

bool gap_replay_reserve(struct demands *demands)
{
    return buffer_reserve(&demands->scratch, sizeof(struct replay) + demands->count * sizeof(struct flow));
}

size_t gap_replay(const struct demands *demands, const struct free_entry_list *list, size_t block_bytes,
                  struct histogram *remainder)
{
    struct replay *replay = demands->scratch.data;
    *replay = (struct replay){.small_bytes = max_size(SMALL_BYTES, list->least_gap_bytes),
                              .block_bytes = block_bytes};
    sort_gaps(replay, demands, list, remainder);
    make_flows(replay, demands);
    find_yields(replay);
    begin_stride(replay, 0);
    size_t usable_bytes = block_bytes + replay->bins->from_here.bytes / ONE;
    for (int i = 0; i < MOST_STRIDES && replay->total.failures < ONE; i++) {
        begin_stride(replay, usable_bytes / REPLAY_STRIDES);
        if (replay->block_bytes + replay->bins->from_here.bytes / ONE <= usable_bytes / NEGLIGIBLE_DIVISOR)
            break;
        ride_in_main_lane(replay);
        plan_lane(replay, LANE_MAIN);
        plan_lane(replay, LANE_OVERFLOW);
        plan_large(replay);
        take_stride(replay, settle_plan(replay));
    }
    leave_gaps(replay, remainder);
    return leave_block_ends(replay, block_bytes, remainder);
}
