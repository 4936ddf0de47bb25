/* The census of Boehm's objects: setting up the markers' stamps, and counting the mark bytes. */
#include "boehm/census.h"

#include "boehm/classes.h"
#include "boehm/recogniser.h"
#include "os/cpu.h"
#include "trace/stamps.h"

#include <string.h>

enum {
    LINE_MARKS = 64,
    /* Up to this size, reading all of a span's mark bytes in vectors beats visiting each cell's. */
    LARGEST_VECTOR_COUNTED_BYTES = 256,
    VOTE_BITS = 8,
    /* A word that fewer objects have is not worth a slot. */
    FEWEST_VOTES = 16,
};

struct vote {
    uintptr_t word;
    size_t count;
};

struct census_state {
    struct stamps stamps;
    uint64_t module_changes;           /* that the stamps have been set up for */
    unsigned first_word_slot;          /* those before it are for tags */
    uintptr_t slot_words[STAMP_SLOTS]; /* a word that gets each */
    /* The words that had no stamp or needed a slot in the last census. A common one keeps its place. */
    struct vote votes[1 << VOTE_BITS];
    uint16_t expected_slots[SIZE_CLASS_COUNT]; /* one bit for each */
    const char *unstamped[BLOCK_BYTES / GRANULE_BYTES];
};

static struct census_state *state;

static void set_up_tags(struct stamps *table)
{
    state->first_word_slot = PLAIN_SLOT + 1;
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++)
        table->by_low_byte[byte] =
            naming.has_guile && guile_is_tag(byte) ? NO_STAMP : stamp_of_slot(PLAIN_SLOT);
    for (size_t i = 0; naming.has_guile && i < GUILE_COMMON_TAG_COUNT; i++) {
        unsigned tag = guile_common_tags[i];
        table->by_low_byte[tag] = table->by_low_byte[tag | (GUILE_TAG_MASK + 1)] =
            stamp_of_slot(state->first_word_slot);
        state->slot_words[state->first_word_slot++] = tag;
    }
}

static void set_up_filter(struct stamps *table)
{
    const struct address_range *ranges;
    size_t count = naming.has_cxx ? cxx_constants(&ranges) : 0;
    memset(table->page_filter, 0, sizeof table->page_filter);
    table->tables_start = count ? ranges[0].start : 0;
    table->tables_bytes = count ? ranges[count - 1].end - ranges[0].start : 0;
    for (size_t i = 0; i < count; i++)
        for (uintptr_t page = round_down(ranges[i].start, OS_PAGE_BYTES); page < ranges[i].end;
             page += OS_PAGE_BYTES)
            table->page_filter[stamps_page_index(page)] = true;
}

static void give_slots_to_words(struct stamps *table)
{
    /* No word is in another's place, so this one matches none. */
    for (size_t index = 0; index < KNOWN_WORDS; index++)
        table->known_words[index] = (index ^ 1) << 3;
    for (unsigned slot = state->first_word_slot; slot < STAMP_SLOTS;) {
        struct vote *best = state->votes;
        for (struct vote *each = best; each < state->votes + (1 << VOTE_BITS); each++)
            best = each->count > best->count ? each : best;
        if (best->count < FEWEST_VOTES)
            break;
        best->count = 0;
        size_t index = stamps_known_index(best->word);
        if (stamps_known_index(table->known_words[index]) == index)
            continue;
        table->known_words[index] = state->slot_words[slot] = best->word;
        table->known_stamps[index] = stamp_of_slot(slot++);
    }
    memset(state->votes, 0, sizeof state->votes);
}

/* A classifier may look at any part of an object, and need not be safe on several threads. */
static bool words_tell_all(void)
{
    return !naming.classifier && (naming.has_guile || naming.has_cxx);
}

static void begin(void)
{
    classes_review();
    state = state ?: os_map(sizeof *state);
    if (!state || !words_tell_all())
        return;
    if (state->module_changes != naming.module_changes) {
        set_up_tags(&state->stamps);
        set_up_filter(&state->stamps);
        state->module_changes = naming.module_changes;
    }
    give_slots_to_words(&state->stamps);
    stamps = &state->stamps;
}

static void vote(uintptr_t word, size_t count)
{
    struct vote *place = &state->votes[word * UINT64_C(0x9E3779B97F4A7C15) >> (64 - VOTE_BITS)];
    if (place->word == word)
        place->count += count;
    else if (place->count > count)
        place->count -= count;
    else
        *place = (struct vote){word, count};
}

static bool is_stamped_by_markers(const struct span *span)
{
    return span->shape != SHAPE_POINTER_FREE && span->shape != SHAPE_BY_LAYOUT;
}

/* Those that could have had a stamp join the counts by slot. Of the others, neighbours often begin alike. */
static void count_unstamped(const struct span *span, size_t count, size_t counts[STAMP_SLOTS],
                            census_adder add)
{
    const char *const *cells = state->unstamped;
    for (size_t first = 0, end; first < count; first = end) {
        uintptr_t word = stamps ? *(const uintptr_t *)cells[first] : 0;
        uint8_t stamp = stamps ? stamps_find(stamps, STAMPING_TAGS_AND_TABLES, word) : NO_STAMP;
        end = first + 1;
        if (stamp != NO_STAMP) {
            counts[stamp >> STAMP_SLOT_SHIFT]++;
            continue;
        }
        while (stamps && end < count && *(const uintptr_t *)cells[end] == word)
            end++;
        add(class_of_cell(cells[first], span), end - first, (end - first) * span->cell_bytes);
        if (stamps && is_stamped_by_markers(span))
            vote(word, end - first);
    }
}

static bool holds_live_object(const char *cell)
{
    return (*mark_of(cell) & (MARK_REACHED | MARK_UNSCANNED)) == MARK_REACHED;
}

/* Lists the live cells without a stamp, and returns their number. The others are counted by slot. */
static size_t sort_marks(const struct span *span, size_t counts[STAMP_SLOTS])
{
    const char **next = state->unstamped;
    for (const char *line = span_start(span); line < span_start(span) + BLOCK_BYTES;
         line += LINE_MARKS * GRANULE_BYTES) {
        const uint8_t *marks = mark_of(line);
        uint64_t live = cpu_matching_bytes(marks, MARK_REACHED | MARK_UNSCANNED, MARK_REACHED);
        while (live) {
            uint8_t mark = marks[__builtin_ctzll(live)];
            uint64_t alike = cpu_matching_bytes(marks, UINT8_MAX, mark);
            live &= ~alike;
            if (mark & MARK_STAMPED)
                counts[mark >> STAMP_SLOT_SHIFT] += cpu_count_bits(alike);
            for (alike = mark & MARK_STAMPED ? 0 : alike; alike; alike &= alike - 1)
                __builtin_prefetch(*next++ = line + (size_t)__builtin_ctzll(alike) * GRANULE_BYTES);
        }
    }
    return (size_t)(next - state->unstamped);
}

static size_t count_marks(const struct span *span, uint8_t mask, uint8_t value)
{
    return cpu_count_matching(mark_of(span_start(span)), BLOCK_BYTES / GRANULE_BYTES, mask, value);
}

static size_t count_live_marks(const struct span *span)
{
    return count_marks(span, MARK_REACHED | MARK_UNSCANNED, MARK_REACHED);
}

/* Most spans hold only the stamps that the last one of their size had, and those can be counted faster. */
static bool count_expected_stamps(const struct span *span, size_t counts[STAMP_SLOTS])
{
    unsigned slots = state->expected_slots[span->size_class];
    if (!slots || !is_stamped_by_markers(span))
        return false;
    size_t left = count_live_marks(span);
    for (; slots && left; slots &= slots - 1) {
        unsigned slot = (unsigned)__builtin_ctz(slots);
        left -= counts[slot] = count_marks(span, UINT8_MAX, stamp_of_slot(slot));
    }
    if (left)
        memset(counts, 0, STAMP_SLOTS * sizeof *counts);
    return !left;
}

static void expect_stamps(const struct span *span, const size_t counts[STAMP_SLOTS], size_t unstamped)
{
    unsigned slots = 0;
    for (unsigned slot = 0; slot < STAMP_SLOTS && !unstamped; slot++)
        slots |= (unsigned)(counts[slot] != 0) << slot;
    if (is_stamped_by_markers(span))
        state->expected_slots[span->size_class] = (uint16_t)slots;
}

static void count_span(const struct span *span, census_adder add)
{
    bool looks_inside = naming.classifier || word_matters(span);
    size_t counts[STAMP_SLOTS] = {0};
    size_t unstamped = 0;
    if (span->cell_bytes > LARGEST_VECTOR_COUNTED_BYTES) {
        FOR_EACH_CELL (cell, span)
            if (holds_live_object(cell) && looks_inside)
                __builtin_prefetch(state->unstamped[unstamped++] = cell);
            else
                counts[PLAIN_SLOT] += holds_live_object(cell);
    } else if (!looks_inside) {
        counts[PLAIN_SLOT] = count_live_marks(span);
    } else if (!count_expected_stamps(span, counts)) {
        unstamped = sort_marks(span, counts);
        expect_stamps(span, counts, unstamped);
    }
    count_unstamped(span, unstamped, counts, add);
    for (unsigned slot = 0; slot < (stamps ? STAMP_SLOTS : 1); slot++) {
        if (!counts[slot])
            continue;
        add(class_by_word(state->slot_words[slot], span), counts[slot], counts[slot] * span->cell_bytes);
        if (stamps && slot >= state->first_word_slot && is_stamped_by_markers(span))
            vote(state->slot_words[slot], counts[slot]);
    }
}

static bool finish(census_adder add)
{
    if (!state)
        return false;
    /* A library may have gone since a concurrent cycle began. */
    classes_review();
    FOR_EACH_SPAN (span)
        if (span->has_marks)
            count_span(span, add);
    return true;
}

static void end(void)
{
    stamps = NULL;
}

const struct census_taker boehm_census_taker = {begin, finish, end};
