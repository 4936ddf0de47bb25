#include "trace/precise/remembered.h"

#include "heap/precise/cards.h"
#include "heap/precise/find.h"
#include "heap/precise/lazy_sweep.h"
#include "trace/mark_stack.h"
#include "trace/precise/drain.h"
#include "trace/precise/gray.h"
#include "trace/precise/scan.h"

enum {
    /* A table is read this many times as fast as objects are scanned. */
    TABLE_WORK_DIVISOR = 4,
    /* A card's lines are fetched while this many others are scanned. */
    FETCHING_CARDS = 3,
};

/* The large object on a card, or NULL. */
static char *large_object_on(char **last_off_heap, char *card)
{
    if (!is_off_heap(card)) {
        const struct span *span = span_of(card);
        bool has_one =
            span->size_class == SIZE_CLASS_LARGE && (size_t)(card - span_start(span)) < span->cell_bytes;
        return has_one ? span_start(span) : NULL;
    }
    /* The first card begins before the object does. */
    char *last = *last_off_heap;
    if (!last || card < (char *)off_heap_prefix(last) || card >= last + object_bytes(last)) {
        heap_lock();
        *last_off_heap =
            off_heap_object_around(card) ?: off_heap_object_around(card + sizeof(struct off_heap_object));
        heap_unlock();
    }
    return *last_off_heap;
}

static void scan_part_on_card(struct tracer *tracer, char *object, const char *card)
{
    scan_part(tracer, object, excess((uintptr_t)card, (uintptr_t)object),
              (size_t)(card + CARD_BYTES - object));
}

ALWAYS_INLINE void scan_small_on_card(struct tracer *tracer, struct edge_filter filter, char *object,
                                      const char *card)
{
    uint64_t bitmap = ((const struct layout *)types.layouts.data)[lgc_type_of(object)].bitmaps[false];
    if (bitmap & LAYOUT_HAS_MORE) {
        scan_part_on_card(tracer, object, card);
        return;
    }
    if (UNLIKELY(tracer->edge_count > MOST_EDGES - MOST_BITMAP_FIELDS))
        tracer_follow_edges(tracer);
    struct edge *next = tracer->edges + tracer->edge_count;
    for (; bitmap; bitmap &= bitmap - 1)
        next = add_edge(tracer, filter, false, next, (uintptr_t *)object + (unsigned)__builtin_ctzll(bitmap));
    tracer->edge_count = (size_t)(next - tracer->edges);
}

static void scan_mixed_card(struct tracer *tracer, char *card)
{
    _Static_assert(CARD_BYTES / GRANULE_BYTES == 32, "a card's marks are half of those tested at once");
    const uint8_t *marks = mark_of(card);
    uint32_t starts = ~(uint32_t)cpu_zero_bytes(marks);
    char *straddler = find_marked_around(span_of(card), card);
    struct edge_filter filter = edge_filter(false);
    if (span_awaits_sweep(span_of(card))) {
        starts = (uint32_t)cpu_matching_bytes(marks, START_REACHED, START_REACHED);
        straddler = straddler && object_is_marked(straddler) ? straddler : NULL;
    }
    if (straddler && straddler < card)
        scan_small_on_card(tracer, filter, straddler, card);
    for (; starts; starts &= starts - 1)
        scan_small_on_card(tracer, filter, marked_object(marks + __builtin_ctz(starts)), card);
}

static void fetch_coming_card(const struct marker *marker)
{
    if (marker->top < marker->stack + FETCHING_CARDS ||
        entry_code(marker->top[-FETCHING_CARDS]) != ENTRY_CARD)
        return;
    const char *card = (const char *)entry_address(marker->top[-FETCHING_CARDS]);
    __builtin_prefetch(mark_of(card));
#pragma GCC unroll 8
    for (size_t offset = 0; offset < CARD_BYTES; offset += CPU_LINE_BYTES)
        __builtin_prefetch(card + offset);
}

void remembered_scan_card(struct tracer *tracer, char *card)
{
    fetch_coming_card(tracer->marker);
    char *large = large_object_on(&tracer->off_heap_object, card);
    if (large && !object_awaits_freeing(large))
        scan_part_on_card(tracer, large, card);
    else if (!is_off_heap(card) && span_of(card)->size_class == SIZE_CLASS_MIXED)
        scan_mixed_card(tracer, card);
}

void card_visit_marked(char *card, char **last_off_heap, card_visitor visit, void *context)
{
    char *first = large_object_on(last_off_heap, card);
    bool is_mixed = !is_off_heap(card) && span_of(card)->size_class == SIZE_CLASS_MIXED;
    if (is_mixed && !span_of(card)->has_marks)
        return;
    if (is_mixed) {
        first = find_marked_around(span_of(card), card);
        first = first < card ? first : NULL;
    }
    if (first && object_is_marked(first))
        visit(context, first, excess((uintptr_t)card, (uintptr_t)first), (size_t)(card + CARD_BYTES - first));
    const uint8_t *marks = is_mixed ? mark_of(card) : NULL;
    for (uint32_t starts = marks ? (uint32_t)cpu_matching_bytes(marks, START_REACHED, START_REACHED) : 0;
         starts; starts &= starts - 1) {
        char *object = marked_object(marks + __builtin_ctz(starts));
        visit(context, object, 0, (size_t)(card + CARD_BYTES - object));
    }
}

struct card_pass {
    struct tracer *leader; /* NULL if the cards are for a concurrent marker alone */
    bool scans_now;
    char *last_off_heap;
    const char *last_whole;
    size_t cards;
};

static void take_card(char *card, void *context)
{
    struct card_pass *pass = context;
    /* Generated code may dirty any card. */
    if (generation_of(card) != BLOCK_TENURED || (!is_off_heap(card) && !span_of(card)->cell_bytes))
        return;
    pass->cards++;
    /* A callback scans its whole object, so one card of a large one will do. */
    const char *large = large_object_on(&pass->last_off_heap, card);
    if (large && large == pass->last_whole)
        return;
    if (large && !object_awaits_freeing(large) && type_find(lgc_type_of(large))->info.trace)
        pass->last_whole = large;
    if (UNLIKELY(marking.is_on)) {
        gray_add_alone(&marking.ready, make_entry((uintptr_t)card, ENTRY_CARD));
        marking.given_cards++;
    }
    if (pass->scans_now)
        remembered_scan_card(pass->leader, card);
    else if (pass->leader)
        tracer_push(pass->leader, make_entry((uintptr_t)card, ENTRY_CARD));
}

size_t remembered_pass_cards_to_marker(void)
{
    struct card_pass pass = {0};
    cards_take_dirty(take_card, &pass);
    return pass.cards;
}

size_t remembered_push_cards(struct tracer *leader)
{
    struct card_pass pass = {.leader = leader};
    size_t table_bytes = cards_take_dirty(take_card, &pass);
    return pass.cards * CARD_BYTES + table_bytes / TABLE_WORK_DIVISOR;
}

void remembered_scan_cards_now(struct tracer *leader)
{
    cards_take_dirty(take_card, &(struct card_pass){.leader = leader, .scans_now = true});
}
