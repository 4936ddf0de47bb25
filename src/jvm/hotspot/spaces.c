#include "jvm/hotspot/spaces.h"

#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/tables.h"
#include "os/compiler.h"

static struct {
    uintptr_t holders[SPACE_COUNT]; /* the fields that point to them, since the survivor spaces swap */
    size_t bottom, top;
} spaces;

static void open_serial(const char **missing)
{
    uintptr_t young =
        FIELD_AT(uintptr_t, jvm_collector.heap, tables_offset("SerialHeap::_young_gen", missing));
    uintptr_t old = FIELD_AT(uintptr_t, jvm_collector.heap, tables_offset("SerialHeap::_old_gen", missing));
    spaces.holders[SPACE_EDEN] = young + tables_offset("DefNewGeneration::_eden_space", missing);
    spaces.holders[SPACE_FROM] = young + tables_offset("DefNewGeneration::_from_space", missing);
    spaces.holders[SPACE_TO] = young + tables_offset("DefNewGeneration::_to_space", missing);
    spaces.holders[SPACE_OLD] = old + tables_offset("TenuredGeneration::_the_space", missing);
    spaces.bottom = tables_offset("ContiguousSpace::_bottom", missing);
    spaces.top = tables_offset("ContiguousSpace::_top", missing);
}

static void open_parallel(const char **missing)
{
    uintptr_t young = TABLES_VALUE(uintptr_t, "ParallelScavengeHeap::_young_gen", missing);
    uintptr_t old = TABLES_VALUE(uintptr_t, "ParallelScavengeHeap::_old_gen", missing);
    spaces.holders[SPACE_EDEN] = young + tables_offset("PSYoungGen::_eden_space", missing);
    spaces.holders[SPACE_FROM] = young + tables_offset("PSYoungGen::_from_space", missing);
    spaces.holders[SPACE_TO] = young + tables_offset("PSYoungGen::_to_space", missing);
    spaces.holders[SPACE_OLD] = old + tables_offset("PSOldGen::_object_space", missing);
    spaces.bottom = tables_offset("MutableSpace::_bottom", missing);
    spaces.top = tables_offset("MutableSpace::_top", missing);
}

const char *spaces_open(void)
{
    const char *missing = NULL;
    if (jvm_collector.kind == COLLECTOR_SERIAL)
        open_serial(&missing);
    else
        open_parallel(&missing);
    return missing;
}

struct space spaces_read(enum space_name name)
{
    uintptr_t space = FIELD_AT(uintptr_t, spaces.holders[name], 0);
    uintptr_t bottom = FIELD_AT(uintptr_t, space, spaces.bottom);
    return (struct space){bottom, excess(FIELD_AT(uintptr_t, space, spaces.top), bottom)};
}
