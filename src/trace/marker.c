/* From ranges and objects to the words in them that may be pointers. */
#include "trace/mark_stack.h"

enum {
    LONGEST_RANGE_WORDS = 0x4000,
    /* A range is shared between markers in pieces that are long enough for memory to stream. */
    PIECE_WORDS = 1024,
    LINE_WORDS = 8,
    PREFETCH_WORDS = 12 * LINE_WORDS,
};

struct mark_rules mark_rules = {.displacements = {1}};
THREAD_LOCAL struct marker *current_marker;

void mark_rules_add_displacement(size_t displacement)
{
    displacement = min_size(displacement, DISPLACEMENT_LIMIT - 1);
    mark_rules.displacements[displacement / 64] |= UINT64_C(1) << (displacement % 64);
}

static size_t *next_candidate(struct marker *marker)
{
    return marker->candidates + marker->candidate_count;
}

ALWAYS_INLINE void end_candidates(struct marker *marker, const size_t *end, bool interior_pointers)
{
    marker->candidate_count = (size_t)(end - marker->candidates);
    if (marker->candidate_count >= CANDIDATE_BATCH)
        candidates_resolve(marker, interior_pointers);
}

void marker_mark(struct marker *marker, uintptr_t word)
{
    end_candidates(marker, add_candidate(make_view(true), next_candidate(marker), word),
                   mark_rules.interior_pointers);
}

void marker_settle(struct marker *marker)
{
    candidates_resolve(marker, mark_rules.interior_pointers);
}

READS_CONSERVATIVELY static void scan_words(struct marker *marker, const uintptr_t *word,
                                            const uintptr_t *end, bool interior)
{
    struct view view = make_view(interior);
    while (word < end) {
        size_t *next = next_candidate(marker);
        const uintptr_t *stop = word + min_size((size_t)(end - word), SLICE_WORDS);
        for (; word + LINE_WORDS <= stop; word += LINE_WORDS) {
            __builtin_prefetch(word + PREFETCH_WORDS < end ? word + PREFETCH_WORDS : word);
#pragma GCC unroll 8
            for (size_t i = 0; i < LINE_WORDS; i++)
                next = add_candidate(view, next, word[i]);
        }
        for (; word < stop; word++)
            next = add_candidate(view, next, *word);
        end_candidates(marker, next, interior);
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
    if (UNLIKELY(marker->observer)) {
        marker->observer->take_range(start, end, true);
        return;
    }
    marker->root_bytes += excess((uintptr_t)end, (uintptr_t)start);
    /* Words that go by different rules cannot share a batch. */
    if (!mark_rules.interior_pointers)
        candidates_resolve(marker, false);
    scan_words(marker, first_word(start), words_end(end), true);
    if (!mark_rules.interior_pointers)
        candidates_resolve(marker, true);
}

static void push_words(struct marker *marker, const uintptr_t *word, const uintptr_t *end)
{
    if (UNLIKELY(marker->observer)) {
        marker->observer->take_range(word, end, false);
        return;
    }
    while (word < end) {
        size_t count = min_size((size_t)(end - word), LONGEST_RANGE_WORDS);
        *marker->top++ = make_entry((uintptr_t)word, ENTRY_RANGE | count);
        mark_stack_make_room(marker);
        word += count;
    }
}

void marker_push_range(struct marker *marker, const void *start, const void *end)
{
    marker->root_bytes += excess((uintptr_t)end, (uintptr_t)start);
    if ((uintptr_t)end >> ENTRY_ADDRESS_BITS || mark_rules.reads_ranges_at_once)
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

uintptr_t layout_resolve(const char *object, uintptr_t layout)
{
    while ((layout & LAYOUT_TAG_MASK) == LAYOUT_INDIRECT)
        layout = follow_indirect_layout(object, layout);
    return layout;
}

static void scan_bitmap(struct marker *marker, const uintptr_t *words, size_t count, uintptr_t bitmap)
{
    const uintptr_t first_bit = (uintptr_t)1 << 63;
    struct view view = make_view(true);
    size_t *next = next_candidate(marker);
    for (unsigned index; bitmap && (index = (unsigned)__builtin_clzl(bitmap)) < count;
         bitmap ^= first_bit >> index)
        next = add_candidate(view, next, words[index]);
    end_candidates(marker, next, mark_rules.interior_pointers);
}

void marker_scan_layout(struct marker *marker, char *start, size_t bytes, uintptr_t layout)
{
    layout = layout_resolve(start, layout);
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
    uintptr_t layout = kind_layout(span->kind, span->cell_bytes);
    if (LIKELY(!mark_rules.is_concurrent) || !layout_needs_pause(layout))
        marker_scan_layout(marker, object, span->cell_bytes, layout);
}

void marker_scan_other_entry(struct marker *marker, mark_entry entry)
{
    uintptr_t *word = entry_address(entry);
    if (entry_code(entry) == SHAPE_BY_LAYOUT) {
        /* A large object that is freed loses its mark, and its blocks may be anything by now. */
        if (UNLIKELY(mark_rules.is_concurrent) && !(*mark_of(word) & MARK_REACHED))
            return;
        marker->scanned_bytes += span_of(word)->cell_bytes;
        marker_scan_object(marker, (char *)word);
        return;
    }
    /* Halving leaves the big pieces at the old end of the stack, which is the end that is shared. */
    size_t count = entry_code(entry) - ENTRY_RANGE;
    while (count > PIECE_WORDS) {
        size_t kept = count / 2;
        *marker->top++ = make_entry((uintptr_t)(word + kept), ENTRY_RANGE | (count - kept));
        count = kept;
    }
    mark_stack_make_room(marker);
    scan_words(marker, word, word + count, mark_rules.interior_pointers);
}
