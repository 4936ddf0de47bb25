#include "cli/census/groups.h"

#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

static int compared(int64_t first, int64_t second)
{
    return (first > second) - (first < second);
}

static struct frame frame_at(const struct member *member, size_t depth)
{
    const struct stack *stack = member->site->stack;
    size_t index = member->frame_index + depth;
    return index < stack->count ? stack->frames[index] : (struct frame){0};
}

static int compare_keys(const struct member *first, const struct member *second, enum grouping grouping)
{
    if (grouping == GROUP_BY_TYPE)
        return strcmp(first->site->type, second->site->type);
    struct frame one = frame_at(first, grouping == GROUP_BY_CALLER);
    struct frame other = frame_at(second, grouping == GROUP_BY_CALLER);
    return memcmp(&one, &other, sizeof one);
}

/* Sites lie in order of weight, so their addresses keep that order. */
static int by_key(const void *left, const void *right, void *grouping)
{
    const struct member *first = left, *second = right;
    int order = compare_keys(first, second, *(enum grouping *)grouping);
    return order ? order : compared(first->site - second->site, 0);
}

static int by_weight(const void *left, const void *right, void *by_count)
{
    const struct group *first = left, *second = right;
    int order = *(bool *)by_count ? compared(second->live.objects, first->live.objects) : 0;
    order = order ? order : compared(second->live.bytes, first->live.bytes);
    order = order ? order : compared(second->live.objects, first->live.objects);
    order = order ? order : compared(second->allocated_bytes, first->allocated_bytes);
    return order ? order : compared(first->members->site - second->members->site, 0);
}

static struct group *grouped(const struct member *originals, size_t count, enum grouping grouping,
                             bool by_count)
{
    struct group *groups = allocated(count + 1, sizeof(struct group) + sizeof(struct member));
    struct member *members = memcpy(groups + count + 1, originals, count * sizeof *members);
    qsort_r(members, count, sizeof *members, by_key, &grouping);
    size_t group_count = 0;
    for (struct member *member = members; member < members + count; member++) {
        if (member == members || compare_keys(member - 1, member, grouping) != 0)
            groups[group_count++].members = member;
        struct group *group = &groups[group_count - 1];
        group->count++;
        amount_add(&group->live, member->site->live);
        group->allocated_bytes = bounded_sum(group->allocated_bytes, member->site->allocated_bytes);
    }
    qsort_r(groups, group_count, sizeof *groups, by_weight, &by_count);
    return groups;
}

struct group *groups_of_sites(const struct sites *sites, bool by_count)
{
    struct member *members = allocated(sites->count + 1, sizeof *members);
    for (size_t index = 0; index < sites->count; index++)
        members[index] = (struct member){&sites->all[index], stack_allocating_frame(sites->all[index].stack)};
    struct group *groups = grouped(members, sites->count, GROUP_BY_LINE, by_count);
    free(members);
    return groups;
}

struct group *groups_within(const struct group *group, enum grouping grouping)
{
    return grouped(group->members, group->count, grouping, false);
}
