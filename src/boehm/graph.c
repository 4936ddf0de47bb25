/* The edges of Boehm's objects, by the marker's rules. */
#include "boehm/graph.h"

#include "trace/stacks.h"

/* No function of libc would run on less, and small objects are spared a second reading. */
#define SMALLEST_FIBER_STACK_BYTES (4 * KIB)

struct walker *walker;

const char *walker_target(uintptr_t word, bool takes_any_interior)
{
    const char *cell = cell_around((const char *)word);
    if (!cell || !cell_is_allocated(span_of(cell), cell))
        return NULL;
    return takes_any_interior || mark_rules_allow(word - (uintptr_t)cell) ? cell : NULL;
}

static void show(uintptr_t word, size_t index, enum word_place place)
{
    const char *target = walker_target(word, place == ON_STACK || place == IN_THREAD_LOCAL);
    if (!target)
        return;
    const char *name = place == ON_STACK || place == ON_PARKED_STACK ? "?stack word"
                       : !mark_rules_list(word - (uintptr_t)target)  ? "?interior pointer"
                                                                     : walker->edge_name;
    walker->edge_count++;
    walker->visitor->edge(walker->visitor,
                          &(struct graph_edge){.target = target, .name = name, .index = index});
}

READS_CONSERVATIVELY void walker_show_words(const void *start, const void *end, enum word_place place)
{
    if (place == IN_DATA && excess((uintptr_t)end, (uintptr_t)start) >= SMALLEST_FIBER_STACK_BYTES &&
        walker->visitor->root && stacks_hold_a_fiber(start, end))
        place = ON_PARKED_STACK;
    for (const uintptr_t *word = (const uintptr_t *)round_up((uintptr_t)start, sizeof *word);
         (const void *)(word + 1) <= end; word++) {
        uintptr_t value = *word;
        if (space_offset((const void *)value) < space.bytes)
            show(value,
                 walker->origin ? (size_t)(word - (const uintptr_t *)walker->origin) : walker->edge_count,
                 place);
    }
}

/* What a callback pushes eagerly is nearly always the stack of a fiber. */
static void sort_callback_root(bool is_stack)
{
    if (!walker->is_in_callback || walker->is_in_pushed_stack == is_stack)
        return;
    walker->is_in_pushed_stack = is_stack;
    walker->visitor->root(walker->visitor, is_stack ? ROOT_STACK : ROOT_CALLBACK,
                          is_stack ? "stacks that the program pushes" : "GC_push_other_roots");
}

static void observe_candidates(struct marker *marker)
{
    if (marker->candidate_count)
        sort_callback_root(false);
    for (size_t i = 0; i < marker->candidate_count; i++)
        show((uintptr_t)space.base + marker->candidates[i], walker->edge_count, IN_DATA);
    marker->candidate_count = 0;
}

static void observe_range(const void *start, const void *end, bool is_stack)
{
    sort_callback_root(is_stack);
    walker_show_words(start, end, is_stack ? ON_STACK : IN_DATA);
}

static bool has_reached(const char *cell)
{
    return walker->visitor->has_reached(walker->visitor, cell);
}

void walker_turn_to(const void *origin)
{
    observe_candidates(&walker->marker);
    walker->origin = origin;
    walker->edge_count = 0;
    walker->edge_name = NULL;
}

/* Plain layouts are read here, since the marker does not say where it has found a word. */
static void visit_edges(const char *object)
{
    const struct span *span = span_of(object);
    if (span->shape == SHAPE_POINTER_FREE)
        return;
    uintptr_t layout = layout_resolve(object, kind_layout(span->kind, span->cell_bytes));
    const uintptr_t *words = (const uintptr_t *)object;
    walker_turn_to((layout & LAYOUT_TAG_MASK) == LAYOUT_PROCEDURE ? NULL : object);
    if ((layout & LAYOUT_TAG_MASK) == LAYOUT_LENGTH) {
        walker_show_words(object, object + min_size(layout, span->cell_bytes), IN_DATA);
    } else if ((layout & LAYOUT_TAG_MASK) == LAYOUT_BITMAP) {
        for (size_t i = 0; i < min_size(span->cell_bytes / sizeof *words, 64 - LAYOUT_TAG_BITS); i++)
            if (layout << i >> 63)
                show(words[i], i, IN_DATA);
    } else {
        marker_scan_layout(&walker->marker, (char *)object, span->cell_bytes, layout);
        walker_turn_to(NULL);
    }
}

static bool begin(struct graph_visitor *visitor)
{
    walker = os_map(sizeof *walker);
    if (!walker)
        return false;
    walker->observer = (struct mark_observer){observe_candidates, observe_range, has_reached};
    walker->visitor = visitor;
    walker->outer_marker = current_marker;
    walker->marker.top = walker->marker.stack;
    walker->marker.observer = &walker->observer;
    current_marker = &walker->marker;
    return true;
}

static void end(void)
{
    if (!walker)
        return;
    current_marker = walker->outer_marker;
    os_unmap(walker, sizeof *walker);
    walker = NULL;
}

static size_t object_bytes(const char *object)
{
    return span_of(object)->cell_bytes;
}

static bool has_survived(const char *object)
{
    return (*mark_of(object) & (MARK_REACHED | MARK_UNSCANNED)) == MARK_REACHED;
}

static void visit_survivors(void (*visit)(const char *object, void *context), void *context)
{
    FOR_EACH_SPAN (span) {
        if (span->shape == SHAPE_POINTER_FREE || !span->has_marks)
            continue;
        FOR_EACH_CELL (cell, span)
            if (has_survived(cell))
                visit(cell, context);
    }
}

/* Any bytes will do for a root, and what is unmapped is passed over. */
static bool has_lost_roots(void)
{
    return false;
}

const struct graph_door graph_door = {
    begin,         end,          walker_visit_roots, walker_visit_finalizable,
    visit_edges,   object_bytes, has_survived,       visit_survivors,
    has_lost_roots};
