#include "boehm/kinds.h"

#include "os/output.h"

#include <stdlib.h>

static GC_mark_proc client_procedures[GC_MAX_MARK_PROCS];
static unsigned procedure_count = GC_RESERVED_MARK_PROCS;

/* A procedure only hands its two stack pointers back to GC_mark_and_push, so they can be the marker. */
static void call_client(struct marker *marker, void *object, uintptr_t layout)
{
    uintptr_t fields = layout >> LAYOUT_TAG_BITS;
    client_procedures[fields % GC_MAX_MARK_PROCS](object, (struct GC_ms_entry *)marker,
                                                  (struct GC_ms_entry *)(marker + 1),
                                                  fields >> LAYOUT_PROCEDURE_BITS);
}

struct GC_ms_entry *GC_mark_and_push(void *object, struct GC_ms_entry *top, struct GC_ms_entry *limit,
                                     void **source)
{
    (void)limit;
    (void)source;
    marker_mark((struct marker *)top, (uintptr_t)object);
    return top;
}

unsigned procedures_add(scan_procedure procedure)
{
    if (procedure_count == GC_MAX_MARK_PROCS)
        os_fatal("too many mark procedures; the limit is %d", GC_MAX_MARK_PROCS - GC_RESERVED_MARK_PROCS);
    mark_rules.procedures[procedure_count] = procedure;
    return procedure_count++;
}

void procedures_set(unsigned index, GC_mark_proc procedure)
{
    client_procedures[index] = procedure;
    mark_rules.procedures[index] = procedure ? call_client : NULL;
    door.has_procedures |= procedure != NULL;
}

unsigned GC_new_proc(GC_mark_proc procedure)
{
    collector_lock();
    unsigned index = procedures_add(NULL);
    procedures_set(index, procedure);
    collector_unlock();
    return index;
}

unsigned GC_new_proc_inner(GC_mark_proc procedure)
{
    return GC_new_proc(procedure);
}

/* Free cells are in each thread's bins, so these lists stay empty. */
void **GC_new_free_list(void)
{
    void **lists = calloc(BOEHM_LARGEST_SMALL_GRANULES + 1, sizeof *lists);
    if (!lists)
        os_fatal("out of memory in GC_new_free_list");
    return lists;
}

void **GC_new_free_list_inner(void)
{
    return GC_new_free_list();
}

unsigned GC_new_kind(void **free_lists, GC_word layout, int layout_adds_size, int cleared)
{
    (void)free_lists;
    door_start();
    collector_lock();
    unsigned kind =
        kind_add((struct kind){.layout = layout, .layout_adds_size = layout_adds_size, .cleared = cleared});
    collector_unlock();
    return kind;
}

unsigned GC_new_kind_inner(void **free_lists, GC_word layout, int layout_adds_size, int cleared)
{
    return GC_new_kind(free_lists, layout, layout_adds_size, cleared);
}
