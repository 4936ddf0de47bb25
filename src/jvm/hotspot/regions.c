#include "jvm/hotspot/regions.h"

#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/tables.h"
#include "os/compiler.h"

/* Their names gained a prefix in 23. */
#define EITHER(name) name "|G1" name

static struct {
    uintptr_t table;
    size_t count, bytes_each;
    size_t bottom, top, tag, last_marking_top, heap_used;
    uint32_t eden_tag, survivor_tag, humongous_tag, humongous_rest_tag, old_mask, archive_mask;
} regions;

static void read_tags(const char **missing)
{
    regions.eden_tag = (uint32_t)tables_constant(EITHER("HeapRegionType::EdenTag"), missing);
    regions.survivor_tag = (uint32_t)tables_constant(EITHER("HeapRegionType::SurvTag"), missing);
    regions.humongous_tag = (uint32_t)tables_constant(EITHER("HeapRegionType::StartsHumongousTag"), missing);
    regions.humongous_rest_tag =
        (uint32_t)tables_constant(EITHER("HeapRegionType::ContinuesHumongousTag"), missing);
    regions.old_mask = (uint32_t)tables_constant(EITHER("HeapRegionType::OldMask"), missing);
    regions.archive_mask = (uint32_t)tables_constant("HeapRegionType::ArchiveMask", NULL);
}

static bool points_into_every_region(size_t offset)
{
    for (size_t index = 0; index < regions.count; index++) {
        uintptr_t region = FIELD_AT(uintptr_t, regions.table, index * sizeof(uintptr_t));
        if (region && FIELD_AT(uintptr_t, region, offset) - FIELD_AT(uintptr_t, region, regions.bottom) >
                          regions.bytes_each)
            return false;
    }
    return true;
}

/* The bitmap holds for a region up to this field, which is not exported. It and its like for the next marking
 * are the only two pointers into the region that follow the type. */
static size_t find_last_marking_top(const char **missing)
{
    size_t first = 0, count = 0, end = tables_size("HeapRegion", missing);
    for (size_t offset = round_up(regions.tag, sizeof(uintptr_t)); offset < end; offset += sizeof(uintptr_t))
        if (points_into_every_region(offset) && !count++)
            first = offset;
    if (count != 2 || !points_into_every_region(first + sizeof(uintptr_t)))
        *missing = "HeapRegion::_prev_top_at_mark_start";
    return first;
}

const char *regions_open(void)
{
    const char *missing = NULL;
    uintptr_t array = jvm_collector.heap + tables_offset("G1CollectedHeap::_hrm", &missing) +
                      tables_offset(EITHER("HeapRegionManager::_regions"), &missing);
    regions.table = FIELD_AT(uintptr_t, array, tables_offset("G1HeapRegionTable::_base", &missing));
    regions.count = FIELD_AT(size_t, array, tables_offset("G1HeapRegionTable::_length", &missing));
    regions.bytes_each = TABLES_VALUE(size_t, EITHER("HeapRegion::GrainBytes"), &missing);
    regions.bottom = tables_offset(EITHER("HeapRegion::_bottom"), &missing);
    regions.top = tables_offset(EITHER("HeapRegion::_top"), &missing);
    regions.tag = tables_offset(EITHER("HeapRegion::_type"), &missing) +
                  tables_offset(EITHER("HeapRegionType::_tag"), &missing);
    regions.heap_used = tables_offset("G1CollectedHeap::_summary_bytes_used", &missing);
    if (regions_may_keep_dead_objects())
        regions.last_marking_top = missing ? 0 : find_last_marking_top(&missing);
    read_tags(&missing);
    return missing;
}

size_t regions_count(void)
{
    return regions.count;
}

size_t regions_bytes_each(void)
{
    return regions.bytes_each;
}

static enum region_role role_of(uint32_t tag)
{
    return tag == regions.eden_tag             ? REGION_EDEN
           : tag == regions.survivor_tag       ? REGION_SURVIVOR
           : tag == regions.humongous_tag      ? REGION_HUMONGOUS
           : tag == regions.humongous_rest_tag ? REGION_HUMONGOUS_REST
           : tag & regions.archive_mask        ? REGION_ARCHIVE
           : tag & regions.old_mask            ? REGION_OLD
                                               : REGION_FREE;
}

struct region regions_read(size_t index)
{
    uintptr_t region = FIELD_AT(uintptr_t, regions.table, index * sizeof(uintptr_t));
    enum region_role role = region ? role_of(FIELD_AT(uint32_t, region, regions.tag)) : REGION_FREE;
    if (role == REGION_FREE)
        return (struct region){.role = role};
    uintptr_t bottom = FIELD_AT(uintptr_t, region, regions.bottom);
    return (struct region){role, bottom, excess(FIELD_AT(uintptr_t, region, regions.top), bottom),
                           regions.last_marking_top &&
                               FIELD_AT(uintptr_t, region, regions.last_marking_top) != bottom};
}

bool regions_may_keep_dead_objects(void)
{
    return jvm_collector.release >= 17 && jvm_collector.release < 20;
}

size_t regions_used_bytes(void)
{
    return FIELD_AT(size_t, jvm_collector.heap, regions.heap_used);
}
