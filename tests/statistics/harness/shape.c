#include "statistics/harness/shape.h"

#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

#define HEAP_BYTES (32 * MIB)

struct stream {
    const struct band *bands;
    uint64_t state;
    size_t odds[MOST_BANDS]; /* cumulative, by count */
};

static struct stream open_stream(const struct band *bands, uint64_t seed)
{
    struct stream stream = {bands, seed, {0}};
    size_t sum = 0;
    for (size_t i = 0; i < MOST_BANDS; i++) {
        sum += bands[i].weight ? bands[i].weight * GIB / (bands[i].least_bytes + bands[i].most_bytes) : 0;
        stream.odds[i] = sum;
    }
    return stream;
}

static struct blob *try_next(struct stream *stream)
{
    size_t draw = random_below(&stream->state, stream->odds[MOST_BANDS - 1]);
    const struct band *band = stream->bands;
    while (draw >= stream->odds[band - stream->bands])
        band++;
    return door_try_blob(random_between(&stream->state, band->least_bytes, band->most_bytes));
}

static void note_global_cycle(const lgc_event *event, void *has_collected)
{
    *(bool *)has_collected |= event->cycle->type != LGC_CYCLE_SCAVENGE;
}

static void fill(const struct band *bands, size_t wanted_bytes, uint64_t seed)
{
    struct stream stream = open_stream(bands, seed);
    struct blob *blob;
    for (size_t bytes = 0; bytes < wanted_bytes && (blob = try_next(&stream));) {
        bytes += lgc_object_footprint(blob);
        keep(blob);
    }
}

static void fragment(const struct shape *shape, uint64_t seed)
{
    size_t bytes = HEAP_BYTES / 100 * shape->filled_percent;
    size_t weights = 0;
    for (size_t i = 0; i < MOST_BANDS; i++)
        weights += shape->old[i].weight;
    for (size_t i = 0; shape->is_layered && i < MOST_BANDS; i++)
        fill((struct band[MOST_BANDS]){shape->old[i]}, bytes * shape->old[i].weight / weights, seed);
    if (!shape->is_layered)
        fill(shape->old, bytes, seed);
    lgc_collect(LGC_CAUSE_EXPLICIT);
    size_t count = 0;
    for (size_t i = 0; i < kept.count; i++)
        if ((shape->is_irregular ? random_below(&seed, GIB) : i) % shape->survivor_stride == 0)
            kept.objects[count++] = kept.objects[i];
    drop_from(count);
    lgc_collect(LGC_CAUSE_EXPLICIT);
}

/* Under gencon the objects stay alive, so that they are promoted. Those in the nursery do not count. */
static size_t allocate_until_full(const struct band *demand, uint64_t seed)
{
    struct stream stream = open_stream(demand, seed);
    bool has_collected = false;
    bool promotes = under(GENCON);
    size_t bytes = 0;
    lgc_hook *hook = lgc_hook_add(EVENT(CYCLE_START), note_global_cycle, &has_collected);
    for (struct blob *blob; (blob = try_next(&stream)) && !has_collected;) {
        bytes += lgc_object_size(blob);
        if (promotes)
            keep(blob);
    }
    lgc_hook_remove(hook);
    return promotes ? bytes - last_cycle_of(global_collector()).promoted_bytes : bytes;
}

struct trial try_shape(const struct shape *shape, const char *options, uint64_t seed)
{
    start(formatted("initial-heap=%zu,max-heap=%zu,gc-threads=1,%s%s%s", HEAP_BYTES, HEAP_BYTES,
                    door_is_precise ? "compact=never," : "",
                    under(GENCON) ? "nursery=256k,max-tenure=1,concurrent-mark=off," : "", options));
    if (under(COLLECTING))
        fragment(shape, seed);
    size_t survivors = kept.count;
    set_options("allocation-statistics");
    if (under(NOGC))
        fill(shape->demand, HEAP_BYTES / 8, ~seed);
    else
        allocate_until_full(shape->demand, ~seed);
    drop_from(survivors);
    lgc_collect(LGC_CAUSE_EXPLICIT);
    struct trial trial = {.estimate = estimate_at(under(NOGC) ? NOW : LAST)};
    trial.real_bytes = allocate_until_full(shape->demand, seed << 32);
    return trial;
}

static void draw_mix(struct band *bands, size_t count, unsigned octaves, uint64_t *state)
{
    for (size_t i = 0; i < count; i++) {
        size_t least_bytes = (size_t)24 << random_below(state, octaves);
        least_bytes += random_below(state, least_bytes);
        bands[i] = (struct band){least_bytes, least_bytes * random_between(state, 1, 3),
                                 (unsigned)random_between(state, 1, 10)};
    }
}

struct shape random_shape(uint64_t seed)
{
    struct shape shape = {0};
    draw_mix(shape.old, random_between(&seed, 1, 3), 9, &seed);
    draw_mix(shape.demand, random_between(&seed, 1, MOST_BANDS), random_between(&seed, 7, 12), &seed);
    if (random_below(&seed, 3) == 0)
        shape.demand[0] = shape.old[0];
    shape.filled_percent = (unsigned)random_between(&seed, 60, 95);
    shape.survivor_stride = 2U << random_below(&seed, 5);
    shape.is_irregular = random_below(&seed, 2);
    shape.is_layered = random_below(&seed, 4) == 0;
    return shape;
}
