#include "cli/census/history.h"

#include "cli/command.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

int64_t bounded_sum(int64_t sum, int64_t term)
{
    return term < 0 ? sum : term > INT64_MAX - sum ? INT64_MAX : sum + term;
}

void amount_add(struct amount *sum, struct amount term)
{
    *sum = (struct amount){bounded_sum(sum->objects, term.objects), bounded_sum(sum->bytes, term.bytes)};
}

struct amount census_amount(const struct census *census, size_t type_index)
{
    return type_index < census->type_count ? census->amounts[type_index] : (struct amount){0};
}

void census_copy(struct census *copy, const struct census *original)
{
    struct amount *amounts = resized(copy->amounts, original->type_count + 1, sizeof *amounts);
    if (original->type_count)
        memcpy(amounts, original->amounts, original->type_count * sizeof *amounts);
    *copy = *original;
    copy->amounts = amounts;
}

void census_clear(struct census *census)
{
    free(census->amounts);
    *census = (struct census){0};
}

static uint64_t elapsed_ns(const struct history *history, size_t index)
{
    return (uint64_t)(history->censuses[index].time_ns - history->censuses[0].time_ns);
}

static bool share_period(const struct history *history, size_t one, size_t other)
{
    return history->period_ns &&
           elapsed_ns(history, one) / history->period_ns == elapsed_ns(history, other) / history->period_ns;
}

static void exchange(struct history *history, size_t one, size_t other)
{
    struct census spare = history->censuses[one];
    history->censuses[one] = history->censuses[other];
    history->censuses[other] = spare;
}

static void thin_out(struct history *history)
{
    history->period_ns = elapsed_ns(history, history->count - 1) / (HISTORY_MOST_CENSUSES / 2) + 1;
    size_t kept = 1;
    for (size_t index = 1; index < history->count; index++)
        if (!share_period(history, kept - 1, index) || index == history->count - 1)
            exchange(history, kept++, index);
    history->count = kept;
}

void history_add(struct history *history, const struct census *census)
{
    if (history->count > 1 && census->time_ns >= history->censuses[history->count - 1].time_ns &&
        share_period(history, history->count - 2, history->count - 1))
        history->count--;
    if (history->count == HISTORY_MOST_CENSUSES)
        thin_out(history);
    size_t index = history->count++;
    census_copy(&history->censuses[index], census);
    for (; index > 0 && history->censuses[index - 1].time_ns > census->time_ns; index--)
        exchange(history, index - 1, index);
}

void history_clear(struct history *history)
{
    for (size_t index = 0; index < HISTORY_MOST_CENSUSES; index++)
        census_clear(&history->censuses[index]);
    history->count = 0;
    history->period_ns = 0;
}
