#include "jvm/walk/order.h"

#include "jvm/hotspot/regions.h"
#include "os/agent/peek.h"

#include <stdlib.h>

enum {
    /* Of a region, spread evenly. */
    FINGERPRINT_WORDS = 3
};

/* G1's mixed collections take the regions with most garbage. The JVM does not export which those are, but one
 * that is full, and has looked the same since the last census, has been passed over before. */
enum urgency {
    URGENCY_YOUNG,
    URGENCY_CHANGED,
    URGENCY_SETTLED,
    URGENCY_COUNT,
};

static uint64_t fingerprint_of(const struct range *range)
{
    uintptr_t places[FINGERPRINT_WORDS], words[FINGERPRINT_WORDS];
    uint64_t fingerprint = 0;
    for (size_t index = 0; index < FINGERPRINT_WORDS; index++)
        places[index] = range->start + round_down(range->bytes / FINGERPRINT_WORDS * index, sizeof *words) +
                        sizeof *words;
    os_peek_words(places, words, FINGERPRINT_WORDS);
    for (size_t index = 0; index < FINGERPRINT_WORDS; index++)
        fingerprint = (fingerprint + words[index] + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return fingerprint;
}

static enum urgency urgency_of(const struct snapshot *snapshot, const struct range *range)
{
    static uint64_t *fingerprints;
    if (range->life == UNTIL_YOUNG)
        return URGENCY_YOUNG;
    if (jvm_collector.kind != COLLECTOR_G1 || range->contents != RANGE_PACKED ||
        !(fingerprints = fingerprints ?: calloc(regions_count(), sizeof *fingerprints)))
        return URGENCY_SETTLED;
    uint64_t before = fingerprints[range->region];
    fingerprints[range->region] = fingerprint_of(range);
    bool is_settled = before == fingerprints[range->region] && range->bytes > regions_bytes_each() / 8 * 7;
    return is_settled || !snapshot->has_movable_regions ? URGENCY_SETTLED : URGENCY_CHANGED;
}

const struct range **order_ranges(const struct snapshot *snapshot)
{
    const struct range **order = calloc(snapshot->range_count + 1, sizeof(const struct range *));
    uint8_t *urgencies = malloc(snapshot->range_count + 1);
    for (size_t index = 0; urgencies && index < snapshot->range_count; index++)
        urgencies[index] = urgency_of(snapshot, &snapshot->ranges[index]);
    size_t count = 0;
    for (enum urgency urgency = 0; order && urgencies && urgency < URGENCY_COUNT; urgency++)
        for (size_t index = 0; index < snapshot->range_count; index++)
            if (urgencies[index] == urgency)
                order[count++] = &snapshot->ranges[index];
    if (!urgencies) {
        free(order);
        order = NULL;
    }
    free(urgencies);
    return order;
}
