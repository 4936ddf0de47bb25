#include "jvm/walk/snapshot.h"

#include "jvm/hotspot/bitmap.h"
#include "jvm/hotspot/regions.h"
#include "jvm/hotspot/spaces.h"
#include "os/clock.h"
#include "os/lock.h"

#include <stdlib.h>

/* A young pause is some milliseconds. */
#define POLL_NS (250 * NS_PER_US)

enum {
    /* From then on G1 turns the dead objects of old regions into fillers before its Cleanup pause. */
    FIRST_SCRUBBING_RELEASE = 21
};

static struct {
    _Atomic uint64_t pause_edges; /* odd in a pause */
    bool *was_free;               /* by region, at the start of the pause */
} snapshots;

bool snapshot_prepare(struct snapshot *snapshot)
{
    size_t count = jvm_collector.kind == COLLECTOR_G1 ? regions_count() : SPACE_COUNT;
    snapshot->ranges = calloc(count, sizeof *snapshot->ranges);
    if (!snapshots.was_free)
        snapshots.was_free = calloc(count, sizeof *snapshots.was_free);
    return snapshot->ranges && snapshots.was_free;
}

bool snapshot_is_possible(const struct collection *collection)
{
    return collection->kind == COLLECTION_FULL ||
           (collection->step == STEP_CLEANUP && jvm_collector.release >= FIRST_SCRUBBING_RELEASE);
}

static struct range *add_range(struct snapshot *snapshot, uintptr_t start, size_t bytes, enum range_life life)
{
    struct range *range = &snapshot->ranges[snapshot->range_count];
    *range = (struct range){.start = start, .bytes = bytes, .life = life};
    snapshot->range_count += bytes != 0;
    return range;
}

/* The spaces' tops may include the allocation that set the collection off, which is not an object yet. */
static void add_spaces(struct snapshot *snapshot, const struct collection *collection)
{
    const struct heap_summary *after = collection->after.parts.of;
    struct space eden = spaces_read(SPACE_EDEN), from = spaces_read(SPACE_FROM), to = spaces_read(SPACE_TO);
    add_range(snapshot, eden.bottom, after[PART_EDEN].used_bytes, UNTIL_YOUNG);
    add_range(snapshot, from.bottom,
              excess(after[PART_SURVIVOR].used_bytes, collection->is_unannounced ? 0 : to.used_bytes),
              UNTIL_YOUNG);
    add_range(snapshot, to.bottom, to.used_bytes, UNTIL_YOUNG);
    add_range(snapshot, spaces_read(SPACE_OLD).bottom, after[PART_SMALL].used_bytes, UNTIL_MAJOR);
}

static void add_region(struct snapshot *snapshot, size_t index, bool is_full)
{
    struct region region = regions_read(index);
    if (region.role == REGION_FREE || region.role == REGION_EDEN || region.role == REGION_HUMONGOUS_REST)
        return;
    struct range *range = add_range(snapshot, region.bottom, region.used_bytes,
                                    region.role == REGION_SURVIVOR          ? UNTIL_YOUNG
                                    : region.role == REGION_OLD && !is_full ? UNTIL_EVACUATED
                                                                            : UNTIL_MAJOR);
    range->region = (uint32_t)index;
    if (region.role == REGION_HUMONGOUS) {
        range->contents = RANGE_SINGLE;
        memcpy(range->head, (const void *)region.bottom, sizeof range->head);
    } else if (regions_may_keep_dead_objects()) {
        range->contents = region.role == REGION_ARCHIVE ? RANGE_ARCHIVE
                          : region.keeps_dead_objects   ? RANGE_MARKED
                                                        : RANGE_PACKED;
    }
}

static void add_regions(struct snapshot *snapshot, bool is_full)
{
    for (size_t index = 0; index < regions_count(); index++)
        add_region(snapshot, index, is_full);
    snapshot->has_movable_regions = !is_full;
    snapshot->bitmap = regions_may_keep_dead_objects() ? bitmap_of_last_marking() : 0;
}

void snapshot_take(struct snapshot *snapshot, const struct collection *collection,
                   struct collection_counts counts)
{
    snapshot->facts = (struct census_facts){.id = collection->id,
                                            .time_ns = collection->end_ns,
                                            .is_walked = true,
                                            .leaves_out_eden = collection->kind != COLLECTION_FULL,
                                            .collection_ns = collection->end_ns - collection->start_ns +
                                                             collection->earlier_pauses_ns,
                                            .usage = collection->after};
    memcpy(snapshot->facts.cause, collection->cause, CAUSE_BYTES);
    snapshot->counts = counts;
    snapshot->reviewed_young = counts.of[COLLECTION_YOUNG];
    snapshot->harmless_concurrent = counts.of[COLLECTION_CONCURRENT];
    snapshot->range_count = 0;
    if (jvm_collector.kind == COLLECTOR_G1)
        add_regions(snapshot, collection->kind == COLLECTION_FULL);
    else
        add_spaces(snapshot, collection);
}

void snapshot_before_pause(const struct snapshot *snapshot)
{
    snapshots.pause_edges |= 1;
    for (size_t index = 0; snapshot && snapshot->has_movable_regions && index < regions_count(); index++)
        snapshots.was_free[index] = regions_read(index).role == REGION_FREE;
}

/* A collection that finds no room leaves a region half evacuated, and looking as it did. */
static bool had_room_to_spare(void)
{
    for (size_t index = 0; index < regions_count(); index++)
        if (snapshots.was_free[index] && regions_read(index).role == REGION_FREE)
            return true;
    return false;
}

/* An evacuated region is freed at the end of its pause, so it cannot be old again by now. */
static void review_regions(struct snapshot *snapshot, uint64_t young)
{
    bool is_in_doubt = young != snapshot->reviewed_young + 1 || !had_room_to_spare();
    for (struct range *range = snapshot->ranges; range < snapshot->ranges + snapshot->range_count; range++)
        if (range->life == UNTIL_EVACUATED && (is_in_doubt || regions_read(range->region).role != REGION_OLD))
            range->is_lost = true;
    snapshot->reviewed_young = young;
}

/* A full collection aborts G1's concurrent cycle, whose next pause may still come and then does nothing. No
 * new cycle begins without a young collection. */
static bool can_only_be_aborted_cycle(const struct snapshot *snapshot, struct collection_counts counts)
{
    return !snapshot->facts.leaves_out_eden &&
           counts.of[COLLECTION_YOUNG] == snapshot->counts.of[COLLECTION_YOUNG];
}

void snapshot_after_pause(struct snapshot *snapshot, struct collection_counts counts)
{
    if (snapshot && can_only_be_aborted_cycle(snapshot, counts))
        snapshot->harmless_concurrent = counts.of[COLLECTION_CONCURRENT];
    if (snapshot && snapshot->has_movable_regions && counts.of[COLLECTION_YOUNG] != snapshot->reviewed_young)
        review_regions(snapshot, counts.of[COLLECTION_YOUNG]);
    snapshots.pause_edges = (snapshots.pause_edges | 1) + 1;
}

const char *snapshot_check(const struct snapshot *snapshot, const struct range *range)
{
    for (;; os_sleep(POLL_NS)) {
        bool is_in_pause = snapshots.pause_edges & 1;
        struct collection_counts now = collector_counts();
        if (now.of[COLLECTION_FULL] != snapshot->counts.of[COLLECTION_FULL])
            return "a full collection came before the walk had ended";
        if (now.of[COLLECTION_CONCURRENT] != snapshot->harmless_concurrent &&
            !can_only_be_aborted_cycle(snapshot, now))
            return "a concurrent cycle came before the walk had ended";
        if (!range || range->life == UNTIL_MAJOR ||
            now.of[COLLECTION_YOUNG] == snapshot->counts.of[COLLECTION_YOUNG])
            return NULL;
        if (range->life == UNTIL_YOUNG)
            return "a young collection moved objects before they were counted";
        if (snapshot->reviewed_young >= now.of[COLLECTION_YOUNG])
            return range->is_lost ? "a mixed collection moved objects before they were counted" : NULL;
        if (!is_in_pause && !(snapshots.pause_edges & 1) &&
            snapshot->reviewed_young < now.of[COLLECTION_YOUNG])
            return "a collection came without notice";
    }
}

uint64_t snapshot_settled_pauses(void)
{
    uint64_t edges;
    while ((edges = snapshots.pause_edges) & 1)
        os_sleep(POLL_NS);
    return edges;
}
