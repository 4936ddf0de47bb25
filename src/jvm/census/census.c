#include "jvm/census/census.h"

#include "jvm/agent.h"
#include "jvm/census/alerts.h"
#include "jvm/census/events.h"
#include "jvm/census/filter.h"
#include "jvm/cycles.h"
#include "jvm/live.h"
#include "jvm/names.h"
#include "jvm/recording.h"
#include "jvm/service.h"

#include <stdlib.h>

enum {
    /* Of a census that nobody has asked for: some 100 KB of the recording. */
    MOST_ROUTINE_REFERENCES = 4096
};

static struct {
    struct census last, before;
    _Atomic uint64_t last_id, last_ns;
} censuses;

static void release(struct census *census)
{
    tally_free(census->tally);
    free((void *)census->record.entries);
    free((void *)census->references.entries);
    *census = (struct census){0};
}

static struct class_count count_before(const char *name)
{
    struct tally *tally = censuses.last.tally;
    class_id class = tally ? intern_find(&tally->classes, name, strlen(name), false) : 0;
    return class ? *tally_count(tally, class) : (struct class_count){0};
}

static int by_bytes(const void *left, const void *right)
{
    const lgc_census_entry *first = left, *second = right;
    return (first->bytes < second->bytes) - (first->bytes > second->bytes)
               ?: strcmp(first->name, second->name);
}

static int by_count(const void *left, const void *right)
{
    const lgc_type_reference *first = left, *second = right;
    return (first->count < second->count) - (first->count > second->count);
}

static void sum_up_others(struct tally *tally)
{
    struct class_count others = {0};
    FOR_EACH_CLASS (class, tally) {
        struct class_count *count = tally_count(tally, class);
        count->is_listed = count->objects && strcmp(tally_name(tally, class), NAME_OF_OTHERS) != 0 &&
                           filter_admits(tally_name(tally, class));
        others.objects += count->is_listed ? 0 : count->objects;
        others.bytes += count->is_listed ? 0 : count->bytes;
    }
    class_id class = others.objects ? tally_class(tally, NAME_OF_OTHERS) : 0;
    others.is_listed = true;
    if (class)
        *tally_count(tally, class) = others;
}

static lgc_census_entry entry_of(struct tally *tally, class_id class)
{
    struct class_count *count = tally_count(tally, class), before = count_before(tally_name(tally, class));
    int64_t growth_bytes = censuses.last.tally ? (int64_t)(count->bytes - before.bytes) : 0;
    count->growing_censuses = growth_bytes > 0 ? before.growing_censuses + 1 : 0;
    count->is_over_share = before.is_over_share;
    count->is_over_size = before.is_over_size;
    return (lgc_census_entry){tally_name(tally, class), count->objects, count->bytes, growth_bytes,
                              count->growing_censuses};
}

static bool rank_classes(struct census *census)
{
    struct tally *tally = census->tally;
    struct census_record *record = &census->record;
    sum_up_others(tally);
    lgc_census_entry *entries = calloc(tally->classes.count + 1, sizeof *entries);
    *record = (struct census_record){.totals = {.cycle_id = tally->facts.id, .time_ns = tally->facts.time_ns},
                                     .entries = entries};
    if (!entries)
        return false;
    FOR_EACH_CLASS (class, tally) {
        if (!tally_count(tally, class)->is_listed)
            continue;
        entries[record->count] = entry_of(tally, class);
        record->totals.objects += entries[record->count].objects;
        record->totals.bytes += entries[record->count++].bytes;
    }
    qsort(entries, record->count, sizeof *entries, by_bytes);
    return true;
}

static bool rank_references(struct census *census)
{
    const struct tally *tally = census->tally;
    lgc_type_reference *entries = calloc(tally->references.count + 1, sizeof *entries);
    census->references = (struct references_record){tally->facts.id, entries, 0};
    if (!entries)
        return false;
    size_t count = 0;
    for (uint32_t id = 0; !tally->lacks_references && (id = intern_next(&tally->references, id));) {
        const struct reference_key *key = intern_key(&tally->references, id);
        if (tally_count(tally, key->to)->is_listed)
            entries[count++] = (lgc_type_reference){tally_name(tally, key->from), tally_name(tally, key->to),
                                                    *(const uint64_t *)intern_value(&tally->references, id)};
    }
    qsort(entries, count, sizeof *entries, by_count);
    census->references.count =
        tally->facts.trigger < TRIGGER_REQUEST ? min_size(count, MOST_ROUTINE_REFERENCES) : count;
    return true;
}

static void count_discarded(uint64_t id, const char *reason)
{
    jvm_figures.discarded_censuses++;
    if (recording_writer())
        census_events_add_discarded(recording_writer(), id, reason, jvm_figures.discarded_censuses);
}

static void accept(const struct census *census)
{
    release(&censuses.before);
    censuses.before = censuses.last;
    censuses.last = *census;
    jvm_figures.censuses++;
    jvm_figures.live_bytes = census->record.totals.bytes;
    if (recording_writer())
        census_events_add(recording_writer(), census, true);
    alerts_review_census(census);
    censuses.last_ns = events_now_ns();
    censuses.last_id = census->record.totals.cycle_id;
}

bool census_publish(struct tally *tally)
{
    agent_lock();
    cycles_record();
    struct census census = {.tally = tally, .discarded = jvm_figures.discarded_censuses};
    bool is_whole = rank_classes(&census) && rank_references(&census) && !tally->lacks_memory;
    if (is_whole) {
        accept(&census);
    } else {
        count_discarded(tally->facts.id, "there is no memory for it");
        release(&census);
    }
    recording_flush();
    agent_unlock();
    service_wake();
    return is_whole;
}

void census_discard(uint64_t id, const char *reason)
{
    agent_lock();
    count_discarded(id, reason);
    agent_unlock();
}

static bool is_suspect(const struct tally *tally, class_id class)
{
    for (size_t index = 0; index < tally->path_count; index++)
        if (tally->paths[index].held == class)
            return true;
    return false;
}

static void add_suspect(struct tally *tally, bool is_by_growth)
{
    class_id best = 0;
    uint64_t best_bytes = 0;
    FOR_EACH_CLASS (class, tally) {
        const char *name = tally_name(tally, class);
        uint64_t bytes =
            excess(tally_count(tally, class)->bytes, is_by_growth ? count_before(name).bytes : 0);
        if (bytes > best_bytes && !is_suspect(tally, class) && !names_is_filler(name) &&
            filter_admits(name)) {
            best = class;
            best_bytes = bytes;
        }
    }
    if (best)
        tally->paths[tally->path_count++].held = best;
}

void census_choose_suspects(struct tally *tally)
{
    agent_lock();
    for (size_t index = 0; index < MOST_SUSPECTS; index++)
        add_suspect(tally, index == MOST_SUSPECTS - 1);
    agent_unlock();
}

uint64_t census_last_id(void)
{
    return censuses.last_id;
}

uint64_t census_last_ns(void)
{
    return censuses.last_ns;
}

const struct census *census_last(void)
{
    return &censuses.last;
}

uint64_t census_earliest_ns(void)
{
    return (censuses.before.tally ? censuses.before : censuses.last).record.totals.time_ns;
}

void census_add_last_two(struct jfr_writer *writer)
{
    if (censuses.before.tally)
        census_events_add(writer, &censuses.before, false);
    if (censuses.last.tally)
        census_events_add(writer, &censuses.last, true);
}
