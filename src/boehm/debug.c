#include "boehm/debug.h"

#include "boehm/allocation.h"
#include "boehm/environment.h"
#include "boehm/leaks.h"
#include "os/output.h"
#include "trace/marker.h"

/* The body follows, then a guard word; the cell's last word is a guard too.
 * Guards depend on the cell's address, so a copy of a debug object is not one. */
struct header {
    const char *file;
    int line;
    int freed;
    size_t bytes;
    uintptr_t guard;
};

#define FRONT_GUARD UINT64_C(0xF1A6C0DE5AFE0001)
#define BACK_GUARD UINT64_C(0xBAC6C0DE5AFE0002)

const size_t GC_debug_header_size = sizeof(struct header);

static bool in_use;

size_t GC_get_debug_header_size(void)
{
    return sizeof(struct header);
}

static uintptr_t *guard_after_body(struct header *header)
{
    return (uintptr_t *)((char *)(header + 1) + round_up(header->bytes, sizeof(uintptr_t)));
}

static uintptr_t *last_word(struct header *header)
{
    return (uintptr_t *)((char *)header + span_of(header)->cell_bytes) - 1;
}

static void set_guards(struct header *header)
{
    *guard_after_body(header) = *last_word(header) = BACK_GUARD ^ (uintptr_t)header;
    header->guard = FRONT_GUARD ^ (uintptr_t)header;
}

/* A cell without pointers is not cleared when it is used again, and must not look like a debug object then.
 */
static void erase_guards(struct header *header)
{
    header->guard = *last_word(header) = 0;
}

/* One intact guard is enough. */
static struct header *header_of_cell(char *cell)
{
    struct header *header = (struct header *)cell;
    if (!cell || span_of(cell)->cell_bytes < sizeof *header + sizeof header->guard)
        return NULL;
    bool guarded = header->guard == (FRONT_GUARD ^ (uintptr_t)header) ||
                   *last_word(header) == (BACK_GUARD ^ (uintptr_t)header);
    return guarded ? header : NULL;
}

/* A write before the body reaches the size before it reaches the file's name. */
static bool size_is_plausible(struct header *header)
{
    return header->bytes <= (size_t)((char *)last_word(header) - (char *)(header + 1));
}

static bool front_is_intact(struct header *header)
{
    return header->guard == (FRONT_GUARD ^ (uintptr_t)header) && size_is_plausible(header);
}

static const void *find_damage(struct header *header)
{
    if (!front_is_intact(header))
        return &header->guard;
    if (*guard_after_body(header) != (BACK_GUARD ^ (uintptr_t)header))
        return guard_after_body(header);
    if (*last_word(header) != (BACK_GUARD ^ (uintptr_t)header))
        return last_word(header);
    const unsigned char *body = (const unsigned char *)(header + 1);
    for (size_t i = 0; header->freed && i < header->bytes; i++)
        if (body[i] != POISON_BYTE)
            return body + i;
    return NULL;
}

static void report(const char *what, struct header *header)
{
    if (front_is_intact(header) ||
        (size_is_plausible(header) && *guard_after_body(header) == (BACK_GUARD ^ (uintptr_t)header)))
        leaks_report(what, header + 1, header->bytes, header->file, header->line);
    else
        leaks_report(what, header + 1, span_of(header)->cell_bytes, NULL, 0);
}

static void check(struct header *header)
{
    const void *damage = find_damage(header);
    if (!damage)
        return;
    GC_err_printf("lucidgc: the word at %p was overwritten%s\n", damage,
                  header->freed ? " after GC_FREE" : "");
    report("smashed", header);
}

void *debug_try_allocate(size_t bytes, unsigned kind, const char *file, int line)
{
    if (UNLIKELY(!__atomic_load_n(&in_use, __ATOMIC_ACQUIRE))) {
        GC_register_displacement(sizeof(struct header));
        __atomic_store_n(&in_use, true, __ATOMIC_RELEASE);
    }
    size_t body_bytes = round_down(add_sizes(bytes, sizeof(uintptr_t) - 1), sizeof(uintptr_t));
    struct header *header =
        allocation_try_any_kind(add_sizes(body_bytes, sizeof *header + sizeof header->guard), kind, bytes);
    if (!header)
        return NULL;
    /* No cycle may see half of the guards. */
    collector_lock();
    *header = (struct header){.file = file, .line = line, .bytes = bytes};
    set_guards(header);
    collector_unlock();
    return header + 1;
}

void debug_check_heap(void)
{
    if (!in_use)
        return;
    FOR_EACH_SPAN (span) {
        FOR_EACH_CELL (cell, span) {
            struct header *header = cell_is_allocated(span, cell) ? header_of_cell(cell) : NULL;
            if (header && cell_is_dead(span, cell))
                erase_guards(header);
            else if (header && !(*mark_of(cell) & MARK_UNSCANNED))
                check(header);
        }
    }
}

bool debug_report_leak(char *cell)
{
    struct header *header = header_of_cell(cell);
    if (!header)
        return false;
    check(header);
    if (!header->freed)
        report("leaked", header);
    erase_guards(header);
    return true;
}

/* NULL for an ordinary object. */
static struct header *header_of_body(const void *body, const char *function)
{
    char *cell = cell_around(body);
    if (!cell)
        os_fatal("%s was given %p, which is not an object", function, body);
    return cell + sizeof(struct header) == body ? header_of_cell(cell) : NULL;
}

/* An object that will be collected anyway stays poisoned until then, which shows late uses of it. */
void GC_debug_free(void *body)
{
    if (!body)
        return;
    struct header *header = header_of_body(body, "GC_debug_free");
    if (!header) {
        GC_free(cell_around(body));
        return;
    }
    if (header->freed && front_is_intact(header)) {
        report("second GC_FREE of the", header);
        return;
    }
    door_enter();
    collector_lock();
    check(header);
    /* Other kinds are never collected, or have a mark procedure that would follow the poison. */
    bool now = span_of(header)->kind > KIND_NORMAL || (GC_find_leak && !environment.delays_free) ||
               !front_is_intact(header);
    if (now) {
        erase_guards(header);
    } else {
        header->freed = 1;
        memset(body, POISON_BYTE, header->bytes);
        set_guards(header);
    }
    collector_unlock();
    if (now)
        GC_free(header);
}

void *GC_debug_generic_or_special_malloc(size_t bytes, int kind, const char *file, int line)
{
    void *body = debug_try_allocate(bytes, kind_checked(kind), file, line);
    return body ? body : allocation_failed(bytes);
}

void *GC_debug_realloc(void *body, size_t bytes, const char *file, int line)
{
    if (!body)
        return GC_debug_malloc(bytes, file, line);
    struct header *header = header_of_body(body, "GC_debug_realloc");
    if (!header)
        return GC_realloc(body, bytes);
    void *moved = bytes ? GC_debug_generic_or_special_malloc(bytes, span_of(header)->kind, file, line) : NULL;
    if (bytes && !moved)
        return NULL;
    size_t room_bytes = (size_t)((char *)last_word(header) - (char *)body);
    if (moved)
        memcpy(moved, body, min_size(bytes, min_size(header->bytes, room_bytes)));
    GC_debug_free(body);
    return moved;
}
