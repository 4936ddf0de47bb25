/* Kinds whose procedure sees each dead object, and the finalized objects built on one. */
#include "boehm/allocation.h"
#include "os/output.h"
#include "trace/marker.h"

/* Set in a finalized object's first word, which is otherwise its closure's address. */
enum {
    HAS_CLOSURE = 1
};

/* Guarded by the collector lock. */
static GC_disclaim_proc procedures[KIND_LIMIT];
static unsigned finalized_kind;

static bool ask_program(void *object)
{
    return procedures[span_of(object)->kind](object) != 0;
}

void GC_register_disclaim_proc(int kind, GC_disclaim_proc procedure, int keeps_referents)
{
    unsigned index = kind_checked(kind);
    if (GC_find_leak)
        return;
    collector_lock();
    procedures[index] = procedure;
    kinds.entries[index].dispose = ask_program;
    kinds.entries[index].keeps_referents = keeps_referents != 0;
    collector_unlock();
}

static int finalize(void *cell)
{
    uintptr_t *words = cell;
    if (words[0] & HAS_CLOSURE) {
        const struct GC_finalizer_closure *closure = (const void *)(words[0] - HAS_CLOSURE);
        closure->proc(words + 1, closure->cd);
    }
    return 0;
}

void GC_init_finalized_malloc(void)
{
    door_start();
    collector_lock();
    if (!finalized_kind) {
        mark_rules_add_displacement(sizeof(uintptr_t));
        mark_rules_add_displacement(HAS_CLOSURE);
        mark_rules_add_displacement(GC_debug_header_size + HAS_CLOSURE);
        finalized_kind = kind_add((struct kind){.layout_adds_size = true});
        GC_register_disclaim_proc((int)finalized_kind, finalize, true);
    }
    collector_unlock();
}

void *GC_finalized_malloc(size_t bytes, const struct GC_finalizer_closure *closure)
{
    if (UNLIKELY(!finalized_kind))
        GC_init_finalized_malloc();
    uintptr_t *words =
        allocation_try(add_sizes(bytes, sizeof *words + heap_settings.padding_bytes), finalized_kind, bytes);
    if (UNLIKELY(!words))
        return allocation_failed(bytes);
    words[0] = (uintptr_t)closure + HAS_CLOSURE;
    return words + 1;
}
