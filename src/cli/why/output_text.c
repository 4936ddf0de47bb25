#include "cli/why/output.h"

#include "cli/reading/quantities.h"
#include "cli/why/text.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_NAMED_TYPES = 5,
    /* One long name of a reference does not push all the types aside. */
    WIDEST_EDGE_COLUMNS = 24,
};

static void print_amount(struct amount amount)
{
    printf("%s in %s object%s", readable_size((double)amount.bytes).text, text_grouped(amount.objects).text,
           amount.objects == 1 ? "" : "s");
}

static double percent(struct amount part, struct amount whole)
{
    return whole.bytes ? 100.0 * (double)part.bytes / (double)whole.bytes : 0;
}

static void print_totals(const struct retainers *retainers)
{
    printf("Reachable: ");
    print_amount(retainers->reachable);
    if (retainers->unreachable.objects) {
        printf("\nUnreachable or held weakly: ");
        print_amount(retainers->unreachable);
    }
    size_t count = retainers->matching_type_count;
    for (size_t index = 0; index < count && index < MOST_NAMED_TYPES; index++)
        printf("%s\"%s\"", index ? ", " : "\nOf type ", retainers->matching_types[index]);
    if (count > MOST_NAMED_TYPES)
        printf(" and %zu more", count - MOST_NAMED_TYPES);
    if (count) {
        printf(": ");
        print_amount(retainers->matching);
    }
    putchar('\n');
}

static void print_path(const struct retainer *retainer)
{
    printf("   root   %s", retainer->root);
    if (*retainer->root_kind)
        printf("  [%s]", retainer->root_kind);
    puts(retainer->is_shared ? ", and other roots" : "");
    size_t columns = 0;
    for (size_t index = 0; index < retainer->step_count; index++) {
        size_t length = strnlen(retainer->steps[index].edge, WIDEST_EDGE_COLUMNS);
        columns = length > columns ? length : columns;
    }
    for (size_t index = 0; index < retainer->step_count; index++) {
        const struct path_step *step = &retainer->steps[index];
        printf("          %-*s %s %s\n", (int)columns, step->edge, step->is_guess ? "?>" : "->", step->text);
    }
    if (retainer->is_guess)
        puts("   note   every path hangs on a conservative guess (?>), which may be a stale word");
}

static void print_retainer(const struct retainers *retainers, size_t rank)
{
    const struct retainer *retainer = &retainers->entries[rank];
    printf("\n%zu. %s: ", rank + 1, retainer->title);
    print_amount(retainer->matching);
    printf(" (%.1f%%)", percent(retainer->matching, retainers->matching));
    if (retainers->matching_type_count) {
        printf(" of that type\n   in all ");
        print_amount(retainer->retained);
    }
    putchar('\n');
    for (size_t index = 0; index < retainer->holding_count; index++) {
        const struct holding *holding = &retainer->holdings[index];
        printf("   %-6s %s: ", index ? "" : "holds", holding->type);
        print_amount(holding->amount);
        putchar('\n');
    }
    print_path(retainer);
}

void output_retainers_as_text(const struct retainers *retainers)
{
    print_totals(retainers);
    for (size_t rank = 0; rank < retainers->count; rank++)
        print_retainer(retainers, rank);
    if (retainers->omitted)
        printf("\n%s more; --limit shows them.\n", text_grouped(retainers->omitted).text);
}
