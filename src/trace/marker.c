/* Two markers may both find an object unmarked and both scan it. That costs only time,
 * so mark bytes are read and written without atomic operations. */
#include "trace/marker.h"

#include "trace/worklist.h"

#include <string.h>

enum {
    ENTRY_ADDRESS_BITS = 48,
    ENTRY_RANGE = 0x8000,
    LONGEST_RANGE_WORDS = 0x4000,
    /* The most that is scanned in one go, so that long ranges can be shared and the stack stays short. */
    SLICE_WORDS = 128,
    /* Objects in flight between their prefetch and their scan. A power of two. */
    PREFETCH_DEPTH = 8,
    /* Entries handled between looks at whether another marker wants work. */
    STEP_ENTRIES = 256,
    /* Free entries that every scan may count on. */
    STACK_RESERVE = SLICE_WORDS + PREFETCH_DEPTH + 8,
};

struct mark_rules mark_rules = {.displacements = {1}};
THREAD_LOCAL struct marker *current_marker;

static atomic_bool overflowed;

void mark_rules_add_displacement(size_t displacement)
{
    displacement = min_size(displacement, DISPLACEMENT_LIMIT - 1);
    mark_rules.displacements[displacement / 64] |= UINT64_C(1) << (displacement % 64);
}

static mark_entry make_entry(uintptr_t address, uint64_t code)
{
    return address | code << ENTRY_ADDRESS_BITS;
}

static uintptr_t *entry_address(mark_entry entry)
{
    return (uintptr_t *)(entry & ((UINT64_C(1) << ENTRY_ADDRESS_BITS) - 1));
}

static size_t entry_code(mark_entry entry)
{
    return entry >> ENTRY_ADDRESS_BITS;
}

/* Copies of what every word is tested against, for the compiler to keep in registers. */
struct view {
    uintptr_t base;
    size_t bytes;
    uint8_t *marks;
    uint64_t near_displacements; /* all ones: any displacement at all */
};

ALWAYS_INLINE struct view make_view(bool interior_pointers)
{
    return (struct view){(uintptr_t)space.base, space.bytes, space.marks,
                         interior_pointers ? UINT64_MAX : mark_rules.displacements[0]};
}

/* For a word that points at a new object, past the first granule of any object, or at nothing. */
ALWAYS_INLINE mark_entry *visit_through_span(struct view view, mark_entry *top, size_t offset)
{
    struct span *span = &space.spans[offset >> BLOCK_SHIFT];
    size_t in_span = offset & (BLOCK_BYTES - 1);
    if (UNLIKELY(span->blocks_from_head)) {
        in_span += (size_t)span->blocks_from_head << BLOCK_SHIFT;
        span -= span->blocks_from_head;
    }
    size_t cell_in_span = (in_span * span->reciprocal >> 32) * span->cell_bytes;
    size_t displacement = in_span - cell_in_span;
    if (UNLIKELY(displacement >= span->cell_bytes))
        return top;
    if (displacement && view.near_displacements != UINT64_MAX && !mark_rules_allow(displacement))
        return top;
    offset -= displacement;
    uint8_t *mark = &view.marks[offset >> GRANULE_SHIFT];
    unsigned state = *mark;
    if (state == MARK_NEW ? cell_in_span >= span->frontier : (state & MARK_REACHED) || state == MARK_FREED)
        return top;
    if (UNLIKELY(!span->has_marks))
        span->has_marks = true;
    unsigned shape = span->shape;
    *mark = (uint8_t)(shape | MARK_REACHED);
    *top = make_entry(view.base + offset, shape);
    return top + (shape != SHAPE_POINTER_FREE);
}

/* Marks and pushes what the word refers to. Needs one free entry. */
ALWAYS_INLINE mark_entry *visit(struct view view, mark_entry *top, uintptr_t word)
{
    size_t offset = word - view.base;
    if (offset >= view.bytes)
        return top;
    uint8_t *mark = &view.marks[offset >> GRANULE_SHIFT];
    unsigned state = *mark;
    if (state & MARK_REACHED)
        return top;
    if (!(state & MARK_SURVIVOR))
        return visit_through_span(view, top, offset);
    if (UNLIKELY(!(view.near_displacements >> (word % GRANULE_BYTES) & 1)))
        return top;
    *mark = (uint8_t)(state - MARK_SURVIVOR + MARK_REACHED);
    unsigned shape = state & MARK_SHAPE;
    *top = make_entry(word & -(uintptr_t)GRANULE_BYTES, shape);
    return top + (shape != SHAPE_POINTER_FREE);
}

/* Marks what the words refer to and leaves the scanning of that to marker_take_overflow's caller. */
static void scan_without_pushing(const uintptr_t *word, size_t count)
{
    struct view view = make_view(mark_rules.interior_pointers);
    for (mark_entry unused; count; count--)
        visit(view, &unused, *word++);
}

/* Moves the older half of the stack to the worklist. */
static NOINLINE void spill(struct marker *marker, bool must)
{
    size_t count = (size_t)(marker->top - marker->stack) / 2;
    if (!worklist_give(marker->stack, count)) {
        if (!must)
            return;
        atomic_store(&overflowed, true);
        /* A marked object can be found again, but a range of roots cannot. */
        for (const mark_entry *entry = marker->stack; entry < marker->stack + count; entry++)
            if (entry_code(*entry) & ENTRY_RANGE)
                scan_without_pushing(entry_address(*entry), entry_code(*entry) - ENTRY_RANGE);
    }
    marker->top -= count;
    memmove(marker->stack, marker->stack + count, (size_t)(marker->top - marker->stack) * sizeof(mark_entry));
}

static inline void make_room(struct marker *marker)
{
    if (UNLIKELY(marker->top > marker->stack + MARK_STACK_ENTRIES - STACK_RESERVE))
        spill(marker, true);
}

bool marker_take_overflow(void)
{
    return atomic_load_explicit(&overflowed, memory_order_relaxed) && atomic_exchange(&overflowed, false);
}

void marker_mark(struct marker *marker, uintptr_t word)
{
    marker->top = visit(make_view(mark_rules.interior_pointers), marker->top, word);
    make_room(marker);
}

static void scan_words(struct marker *marker, const uintptr_t *word, const uintptr_t *end, bool interior)
{
    struct view view = make_view(interior);
    while (word < end) {
        mark_entry *top = marker->top;
        for (const uintptr_t *stop = word + min_size((size_t)(end - word), SLICE_WORDS); word < stop; word++)
            top = visit(view, top, *word);
        marker->top = top;
        make_room(marker);
    }
}

static const uintptr_t *first_word(const void *start)
{
    return (const uintptr_t *)round_up((uintptr_t)start, sizeof(uintptr_t));
}

static const uintptr_t *words_end(const void *end)
{
    return (const uintptr_t *)round_down((uintptr_t)end, sizeof(uintptr_t));
}

void marker_scan_stack(struct marker *marker, const void *start, const void *end)
{
    marker->root_bytes += excess((uintptr_t)end, (uintptr_t)start);
    scan_words(marker, first_word(start), words_end(end), true);
}

static void push_words(struct marker *marker, const uintptr_t *word, const uintptr_t *end)
{
    while (word < end) {
        size_t count = min_size((size_t)(end - word), LONGEST_RANGE_WORDS);
        *marker->top++ = make_entry((uintptr_t)word, ENTRY_RANGE | count);
        make_room(marker);
        word += count;
    }
}

void marker_push_range(struct marker *marker, const void *start, const void *end)
{
    marker->root_bytes += excess((uintptr_t)end, (uintptr_t)start);
    if ((uintptr_t)end >> ENTRY_ADDRESS_BITS)
        scan_words(marker, first_word(start), words_end(end), mark_rules.interior_pointers);
    else
        push_words(marker, first_word(start), words_end(end));
}

static uintptr_t follow_indirect_layout(const char *object, uintptr_t layout)
{
    intptr_t offset = (intptr_t)(layout - LAYOUT_INDIRECT);
    if (offset >= 0)
        return *(const uintptr_t *)(object + offset);
    const char *type = *(const char *const *)object;
    return type ? *(const uintptr_t *)(type - offset - LAYOUT_TYPE_BIAS) : 0;
}

static void scan_bitmap(struct marker *marker, const uintptr_t *words, size_t count, uintptr_t bitmap)
{
    const uintptr_t first_bit = (uintptr_t)1 << 63;
    struct view view = make_view(mark_rules.interior_pointers);
    mark_entry *top = marker->top;
    for (unsigned index; bitmap && (index = (unsigned)__builtin_clzl(bitmap)) < count;
         bitmap ^= first_bit >> index)
        top = visit(view, top, words[index]);
    marker->top = top;
    make_room(marker);
}

void marker_scan_layout(struct marker *marker, char *start, size_t bytes, uintptr_t layout)
{
    while ((layout & LAYOUT_TAG_MASK) == LAYOUT_INDIRECT)
        layout = follow_indirect_layout(start, layout);
    const uintptr_t *words = (const uintptr_t *)start;
    if ((layout & LAYOUT_TAG_MASK) == LAYOUT_LENGTH) {
        size_t count = min_size(layout, bytes) / sizeof *words;
        if (count <= SLICE_WORDS)
            scan_words(marker, words, words + count, mark_rules.interior_pointers);
        else
            push_words(marker, words, words + count);
    } else if ((layout & LAYOUT_TAG_MASK) == LAYOUT_BITMAP) {
        scan_bitmap(marker, words, bytes / sizeof *words, layout - LAYOUT_BITMAP);
    } else {
        scan_procedure scan =
            mark_rules.procedures[(layout >> LAYOUT_TAG_BITS) % (1 << LAYOUT_PROCEDURE_BITS)];
        if (scan)
            scan(marker, start, layout);
        else
            push_words(marker, words, words + bytes / sizeof *words);
    }
}

void marker_scan_object(struct marker *marker, char *object)
{
    const struct span *span = span_of(object);
    marker_scan_layout(marker, object, span->cell_bytes, kind_layout(span->kind, span->cell_bytes));
}

/* Everything but a small object that is scanned whole. */
static NOINLINE void scan_other_entry(struct marker *marker, mark_entry entry)
{
    uintptr_t *word = entry_address(entry);
    if (entry_code(entry) == SHAPE_BY_LAYOUT) {
        marker_scan_object(marker, (char *)word);
        return;
    }
    /* Halving leaves the big pieces at the old end of the stack, which is the end that is shared. */
    size_t count = entry_code(entry) - ENTRY_RANGE;
    while (count > SLICE_WORDS) {
        size_t kept = count / 2;
        *marker->top++ = make_entry((uintptr_t)(word + kept), ENTRY_RANGE | (count - kept));
        count = kept;
    }
    make_room(marker);
    scan_words(marker, word, word + count, mark_rules.interior_pointers);
}

/* Handles up to STEP_ENTRIES entries. Each waits in a queue while its memory is fetched. */
static void step(struct marker *marker)
{
    struct view view = make_view(mark_rules.interior_pointers);
    mark_entry queue[PREFETCH_DEPTH];
    size_t queued = 0;
    size_t done = 0;
    mark_entry *top = marker->top;
    for (;;) {
        while (queued - done < PREFETCH_DEPTH && top > marker->stack && queued < STEP_ENTRIES) {
            mark_entry entry = *--top;
            __builtin_prefetch(entry_address(entry));
            queue[queued++ % PREFETCH_DEPTH] = entry;
        }
        if (done == queued)
            break;
        mark_entry entry = queue[done++ % PREFETCH_DEPTH];
        if (UNLIKELY(entry_code(entry) >= SHAPE_BY_LAYOUT)) {
            marker->top = top;
            scan_other_entry(marker, entry);
            top = marker->top;
            continue;
        }
        const uintptr_t *start = entry_address(entry);
        const uintptr_t *word = start + entry_code(entry) / sizeof *word;
        do
            top = visit(view, top, *--word);
        while (word > start);
        if (UNLIKELY(top > marker->stack + MARK_STACK_ENTRIES - STACK_RESERVE)) {
            marker->top = top;
            spill(marker, true);
            top = marker->top;
        }
    }
    marker->top = top;
}

bool marker_drain(struct marker *marker)
{
    while (marker->top > marker->stack) {
        if (UNLIKELY(marker->should_abandon) && marker->should_abandon())
            return false;
        if (worklist_is_wanted() && marker->top > marker->stack + 1)
            spill(marker, false);
        step(marker);
        marker->steps++;
    }
    return true;
}
