#include "cli/why/retainers.h"

#include "cli/command.h"
#include "cli/why/folding.h"
#include "cli/why/partition.h"
#include "cli/why/progress.h"
#include "cli/why/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What one retainer holds of each type. Only the types in `seen` are not zero. */
struct type_tally {
    struct amount *amounts;
    uint32_t *seen;
    uint32_t seen_count;
};

/* Returns a message if it fails. */
static char *load(struct heapsnapshot *snapshot, const char *path)
{
    bool is_input = strcmp(path, "-") == 0;
    int descriptor = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return formatted("cannot open %s: %s", path, strerror(errno));
    struct stat status;
    progress_enter(STAGE_READING, fstat(descriptor, &status) == 0 ? status.st_size : 0);
    char error[SNAPSHOT_ERROR_BYTES];
    bool is_read = heapsnapshot_read(snapshot, descriptor, progress_reach, error);
    if (!is_input)
        close(descriptor);
    return is_read ? NULL : formatted("%s %s", is_input ? "standard input" : path, error);
}

static void count_node(struct amount *amount, const struct heap *heap, uint32_t node)
{
    amount->objects += heap->types.of_node[node] != NO_TYPE;
    amount->bytes += heap->snapshot.nodes[node].bytes;
}

static void count_subtree(struct retainer *retainer, struct type_tally *tally, const struct heap *heap,
                          uint32_t top)
{
    for (uint32_t node = top; node != NO_NODE; node = dominators_next_below(&heap->dominators, top, node)) {
        count_node(&retainer->retained, heap, node);
        uint32_t type = heap->types.of_node[node];
        if (type == NO_TYPE)
            continue;
        if (!tally->amounts[type].objects)
            tally->seen[tally->seen_count++] = type;
        count_node(&tally->amounts[type], heap, node);
        if (typing_is_wanted(&heap->types, node))
            count_node(&retainer->matching, heap, node);
    }
}

/* Empties the tally. */
static void take_holdings(struct retainer *retainer, struct type_tally *tally, const struct typing *types)
{
    while (tally->seen_count > 0 && retainer->holding_count < RETAINER_MOST_HOLDINGS) {
        uint32_t *largest = tally->seen;
        for (uint32_t *type = tally->seen; type < tally->seen + tally->seen_count; type++)
            if (tally->amounts[*type].bytes > tally->amounts[*largest].bytes)
                largest = type;
        retainer->holdings[retainer->holding_count++] =
            (struct holding){formatted("%s", types->all[*largest]->name), tally->amounts[*largest]};
        tally->amounts[*largest] = (struct amount){0};
        *largest = tally->seen[--tally->seen_count];
    }
    while (tally->seen_count > 0)
        tally->amounts[tally->seen[--tally->seen_count]] = (struct amount){0};
}

static const char *name_of_node(const struct heap *heap, uint32_t node)
{
    return heapsnapshot_string(&heap->snapshot, heap->snapshot.nodes[node].name);
}

/* Above a kind of root there are only "(GC roots)" and the root of the file. */
static void name_root(struct retainer *retainer, const struct heap *heap, uint32_t root)
{
    uint32_t kind = heap->arrivals[root].from;
    const char *name = name_of_node(heap, root),
               *kind_name = heap->arrivals[kind].length > 1 ? name_of_node(heap, kind) : "";
    retainer->root = text_shown(*name ? name : "(root)");
    size_t length = strlen(kind_name);
    bool has_brackets = length >= 2 && kind_name[0] == '(' && kind_name[length - 1] == ')';
    char *bare = formatted("%.*s", (int)length - 2 * has_brackets, kind_name + has_brackets);
    retainer->root_kind = text_shown(bare);
    free(bare);
}

static bool is_shared(const struct heap *heap, uint32_t node)
{
    const struct arrival *arrivals = heap->arrivals;
    return arrivals[heap->dominators.parent[node]].length < arrivals[arrivals[node].root].length;
}

static void describe(struct retainer *retainer, const struct heap *heap, const struct partition *partition,
                     const struct part *part, struct type_tally *tally)
{
    uint32_t type = heap->types.of_node[part->heaviest];
    bool has_one_type = true;
    for (uint32_t member = part->first; member != NO_NODE; member = partition->next_member[member]) {
        count_subtree(retainer, tally, heap, member);
        has_one_type &= heap->types.of_node[member] == type;
        retainer->is_shared |= is_shared(heap, member);
    }
    take_holdings(retainer, tally, &heap->types);
    retainer->type = formatted("%s", heap->types.all[type]->name);
    retainer->id = heap->snapshot.nodes[part->heaviest].id;
    retainer->siblings = part->count;
    retainer->title = part->count == 1 ? formatted("%s", retainer->type)
                      : has_one_type
                          ? formatted("%s x %s", text_grouped(part->count).text, retainer->type)
                          : formatted("%s objects of several types", text_grouped(part->count).text);
    const struct arrival *arrival = &heap->arrivals[part->example];
    name_root(retainer, heap, arrival->root);
    retainer->is_guess = arrival->has_guess;
    retainer->step_count = folding_describe_path(heap, part->example, retainer->steps);
}

static void list_retainers(struct retainers *retainers, const struct heap *heap, size_t limit)
{
    struct partition partition = partition_heap(heap);
    retainers->count = partition.count < limit ? partition.count : limit;
    retainers->omitted = partition.count - retainers->count;
    retainers->entries = allocated(retainers->count + 1, sizeof *retainers->entries);
    struct type_tally tally = {.amounts = allocated(heap->types.count + 1, sizeof(struct amount)),
                               .seen = allocated(heap->types.count + 1, sizeof(uint32_t))};
    for (size_t index = 0; index < retainers->count; index++)
        describe(&retainers->entries[index], heap, &partition, &partition.parts[index], &tally);
    free(tally.amounts);
    free(tally.seen);
    partition_free(&partition);
}

static void count_totals(struct retainers *retainers, const struct heap *heap)
{
    for (uint32_t node = 1; node < heap->snapshot.node_count; node++) {
        bool is_reachable = heap->dominators.parent[node] != NO_NODE;
        count_node(is_reachable ? &retainers->reachable : &retainers->unreachable, heap, node);
        if (is_reachable && typing_is_wanted(&heap->types, node))
            count_node(&retainers->matching, heap, node);
    }
}

static void list_matching_types(struct retainers *retainers, const struct typing *types)
{
    retainers->matching_types = allocated(types->count + 1, sizeof(char *));
    for (uint32_t index = 0; index < types->count; index++)
        if (types->all[index]->is_wanted)
            retainers->matching_types[retainers->matching_type_count++] =
                formatted("%s", types->all[index]->name);
}

static struct retainers *analyze(struct heap *heap, const struct retainers_request *request)
{
    heap->dominators = dominators_find(&heap->snapshot);
    heap->arrivals = paths_find(&heap->snapshot, &heap->types, heap->dominators.reachable_count);
    progress_enter(STAGE_RANKING, 0);
    struct retainers *retainers = allocated(1, sizeof *retainers);
    count_totals(retainers, heap);
    if (request->type)
        list_matching_types(retainers, &heap->types);
    list_retainers(retainers, heap, request->limit);
    free(heap->arrivals);
    dominators_free(&heap->dominators);
    return retainers;
}

struct retainers *retainers_find(const struct retainers_request *request, char **error)
{
    if (request->shows_progress)
        progress_begin();
    struct heap heap = {0};
    struct retainers *retainers = NULL;
    *error = load(&heap.snapshot, request->path);
    if (!*error) {
        heap.types = typing_gather(&heap.snapshot);
        *error = request->type ? typing_want(&heap.types, request->type) : NULL;
        retainers = *error ? NULL : analyze(&heap, request);
        typing_free(&heap.types);
        heapsnapshot_free(&heap.snapshot);
    }
    progress_end();
    return retainers;
}

static void free_retainer(struct retainer *retainer)
{
    free(retainer->title);
    free(retainer->type);
    free(retainer->root);
    free(retainer->root_kind);
    for (size_t index = 0; index < retainer->holding_count; index++)
        free(retainer->holdings[index].type);
    for (size_t index = 0; index < retainer->step_count; index++) {
        free(retainer->steps[index].text);
        free(retainer->steps[index].edge);
    }
}

void retainers_free(struct retainers *retainers)
{
    if (!retainers)
        return;
    for (size_t index = 0; index < retainers->count; index++)
        free_retainer(&retainers->entries[index]);
    for (size_t index = 0; index < retainers->matching_type_count; index++)
        free(retainers->matching_types[index]);
    free(retainers->matching_types);
    free(retainers->entries);
    free(retainers);
}
