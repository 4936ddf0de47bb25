#include "cli/census/sites_view.h"

#include "cli/census/groups.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A site should take a few lines. JSON has everything. */
enum {
    MOST_TYPES = 3,
    MOST_CALLERS = 3,
    LEAST_PERCENT = 1,
    MOST_CHAIN_FRAMES = 3,
    INDENT_COLUMNS = 13,
};

static void print_frame(const struct stack *stack, size_t index)
{
    char *name = stack_function_name(stack, index);
    print_label(name);
    free(name);
    const struct frame *frame = index < stack->count ? &stack->frames[index] : &(struct frame){0};
    if (frame->file) {
        const char *slash = strrchr(frame->file, '/');
        fputs(" at ", stdout);
        print_label(slash ? slash + 1 : frame->file);
    }
    if (frame->line)
        printf("%s%" PRId64, frame->file ? ":" : " at line ", frame->line);
}

static int64_t weight_of(const struct group *part, const struct group *whole)
{
    return whole->live.bytes     ? part->live.bytes
           : whole->live.objects ? part->live.objects
                                 : part->allocated_bytes;
}

static double share_of(const struct group *part, const struct group *whole)
{
    return percent_of(weight_of(part, whole), weight_of(whole, whole));
}

static void print_share(const struct group *part, const struct group *whole)
{
    if (part->count < whole->count)
        printf("%.0f%% ", share_of(part, whole));
}

static void print_types(const struct group *group)
{
    struct group *types = groups_within(group, GROUP_BY_TYPE);
    printf("%*sof   ", INDENT_COLUMNS, "");
    for (size_t index = 0; index < MOST_TYPES && types[index].count; index++) {
        if (index && share_of(&types[index], group) < LEAST_PERCENT)
            break;
        fputs(index ? "; " : "", stdout);
        print_share(&types[index], group);
        print_label(types[index].members->site->type);
    }
    putchar('\n');
    free(types);
}

/* A function that calls itself is named once. */
static void print_chain(const struct member *member)
{
    const struct stack *stack = member->site->stack;
    size_t printed = 0;
    for (size_t index = member->frame_index + 1; index < stack->count && printed < MOST_CHAIN_FRAMES;
         index++) {
        const struct frame *frame = &stack->frames[index];
        if (printed && frame->function == frame[-1].function && frame->module == frame[-1].module)
            continue;
        fputs(printed++ ? " <- " : "", stdout);
        print_frame(stack, index);
        if (!stack->is_java && strcmp(frame->function, "main") == 0)
            break;
    }
}

static void print_callers(const struct group *group)
{
    struct group *callers = groups_within(group, GROUP_BY_CALLER);
    for (size_t index = 0; index < MOST_CALLERS && callers[index].count; index++) {
        const struct member *heaviest = callers[index].members;
        if (heaviest->frame_index + 1 >= heaviest->site->stack->count ||
            share_of(&callers[index], group) < LEAST_PERCENT)
            continue;
        printf("%*sfrom ", INDENT_COLUMNS, "");
        print_share(&callers[index], group);
        print_chain(heaviest);
        putchar('\n');
    }
    free(callers);
}

static void print_site(const struct sites *sites, const struct group *group)
{
    bool is_known = sites->source != LIVE_SOURCE_NONE;
    bool has_sizes = is_known && (sites->live.bytes || !sites->live.objects);
    printf("%9s  ", has_sizes ? readable_size((double)group->live.bytes).text : "-");
    print_frame(group->members->site->stack, group->members->frame_index);
    printf("\n%*s", INDENT_COLUMNS, "");
    if (is_known)
        printf("%.1f%%, %s %s%s",
               has_sizes ? percent_of(group->live.bytes, sites->live.bytes)
                         : percent_of(group->live.objects, sites->live.objects),
               grouped_count(group->live.objects).text,
               sites->source == LIVE_SOURCE_SAMPLES ? "sample" : "object",
               group->live.objects == 1 ? "" : "s");
    if (group->allocated_bytes)
        printf("%s%s allocated", is_known ? "; " : "", readable_size((double)group->allocated_bytes).text);
    putchar('\n');
    print_types(group);
    print_callers(group);
}

static void print_text(const struct sites *sites, const struct group *groups, size_t most_rows)
{
    fputs("Allocation sites", stdout);
    print_process(&sites->run);
    if (sites->source == LIVE_SOURCE_NONE)
        puts(", by bytes allocated: the recording does not say what stayed alive");
    else if (sites->source == LIVE_SOURCE_SAMPLES)
        printf(", at %s: the sampled objects that were still alive, not scaled up\n",
               readable_time((double)sites->time_ns).text);
    else
        printf(", at %s: %s alive, as estimated from samples\n", readable_time((double)sites->time_ns).text,
               readable_size((double)sites->live.bytes).text);
    printf("\n%9s  SITE\n", "LIVE");
    size_t count = 0;
    for (; groups[count].count; count++)
        if (count < most_rows)
            print_site(sites, &groups[count]);
    print_omitted(count > most_rows ? count - most_rows : 0);
}

static struct json_object *frame_json(const struct stack *stack, size_t index)
{
    const struct frame *frame = index < stack->count ? &stack->frames[index] : &(struct frame){0};
    struct json_object *row = json_new_object();
    char *name = stack_function_name(stack, index);
    json_set(row, "function", json_text(name));
    free(name);
    json_set(row, "module", json_text(frame->module));
    json_set(row, "file", json_text(frame->file));
    json_set(row, "line", frame->line ? json_integer(frame->line) : NULL);
    return row;
}

static void set_amounts(struct json_object *row, const struct sites *sites, struct amount live,
                        int64_t allocated_bytes)
{
    bool is_known = sites->source != LIVE_SOURCE_NONE;
    json_set(row, "live_objects", is_known ? json_integer(live.objects) : NULL);
    json_set(row, "live_bytes", is_known && (live.bytes || !live.objects) ? json_integer(live.bytes) : NULL);
    json_set(row, "allocated_bytes", json_integer(allocated_bytes));
}

static struct json_object *site_json(const struct sites *sites, const struct group *group)
{
    struct json_object *site = frame_json(group->members->site->stack, group->members->frame_index);
    set_amounts(site, sites, group->live, group->allocated_bytes);
    struct json_object *stacks = json_set(site, "stacks", json_new_array());
    for (const struct member *member = group->members; member < group->members + group->count; member++) {
        struct json_object *row = json_append(stacks, json_new_object());
        json_set(row, "type", json_text(member->site->type));
        set_amounts(row, sites, member->site->live, member->site->allocated_bytes);
        struct json_object *callers = json_set(row, "callers", json_new_array());
        for (size_t index = member->frame_index + 1; index < member->site->stack->count; index++)
            json_append(callers, frame_json(member->site->stack, index));
    }
    return site;
}

static struct json_object *ranking_json(const struct sites *sites, const struct group *groups,
                                        size_t most_rows)
{
    static const char *const sources[] = {
        [LIVE_SOURCE_ESTIMATES] = "estimates", [LIVE_SOURCE_SAMPLES] = "samples"};
    struct json_object *top = json_new_object();
    json_set(top, "process", process_json(&sites->run));
    json_set(top, "live_source", json_text(sources[sites->source]));
    json_set(top, "time_ns", sites->source == LIVE_SOURCE_NONE ? NULL : json_integer(sites->time_ns));
    set_amounts(top, sites, sites->live, sites->allocated_bytes);
    struct json_object *rows = json_set(top, "sites", json_new_array());
    for (size_t index = 0; groups[index].count && index < most_rows; index++)
        json_append(rows, site_json(sites, &groups[index]));
    return top;
}

void sites_print(const struct sites *sites, struct view view)
{
    struct group *groups = groups_of_sites(sites, view.order == ORDER_COUNT);
    if (view.is_json)
        print_json(ranking_json(sites, groups, view.most_rows));
    else
        print_text(sites, groups, view.most_rows);
    free(groups);
}
