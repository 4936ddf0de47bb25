#include "cli/reading/tally.h"

#include "cli/reading/names.h"

#include <stdlib.h>
#include <string.h>

void tally_add(struct tally *tally, const char *name, int64_t total_ns, int64_t longest_ns)
{
    static const char unknown[] = "unknown";
    name = name ? name : unknown;
    struct tally_row *row = tally->rows, *last = &tally->rows[TALLY_MOST_ROWS - 1];
    while (row < last && row->name && row->name != name)
        row++;
    if (!row->name) {
        row->name = row == last ? NAME_OF_THE_REST : name;
        tally->count++;
    }
    row->count++;
    row->total_ns += total_ns > 0 ? (double)total_ns : 0;
    row->longest_ns = longest_ns > row->longest_ns ? longest_ns : row->longest_ns;
}

static int by_time(const void *left, const void *right)
{
    const struct tally_row *first = left, *second = right;
    int order = (first->total_ns < second->total_ns) - (first->total_ns > second->total_ns);
    return order ? order : strcmp(first->name, second->name);
}

void tally_sort(struct tally *tally)
{
    qsort(tally->rows, tally->count, sizeof *tally->rows, by_time);
}

struct tally_row tally_sum(const struct tally *tally, const char *const *names)
{
    struct tally_row sum = {0};
    for (const struct tally_row *row = tally->rows; row < tally->rows + tally->count; row++)
        if (name_is_among(row->name, names)) {
            sum.count += row->count;
            sum.total_ns += row->total_ns;
        }
    return sum;
}
