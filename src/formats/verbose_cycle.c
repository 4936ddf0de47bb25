/* The stanzas of one cycle. */
#include "formats/verbose_xml.h"

#define MS "%" THOUSANDTHS
#define ID_AND_TIME "id=\"%lu\" timestamp=\"%s\""
#define USAGE "free=\"%zu\" total=\"%zu\" percent=\"%zu\""
#define AS_USAGE(heap)                                                                                       \
    (heap).capacity_bytes - (heap).used_bytes, (heap).capacity_bytes,                                        \
        ((heap).capacity_bytes - (heap).used_bytes) * 100 / max_size((heap).capacity_bytes, 1)

struct stanzas {
    struct verbose_xml *xml;
    struct bytes *out;
    const struct description *description;
    const struct cycle_record *cycle;
    const char *type;
    uint64_t thread;
    uint64_t context;
    uint64_t time_ns; /* of the next */
};

static uint64_t next_id(const struct stanzas *stanzas)
{
    return ++stanzas->xml->last_id;
}

static const char *stamp(const struct stanzas *stanzas)
{
    return verbose_xml_stamp(stanzas->xml, stanzas->time_ns);
}

static uint64_t take_interval_ns(const struct stanzas *stanzas, enum verbose_stanza stanza)
{
    uint64_t interval_ns = stanzas->time_ns - stanzas->xml->last_ns[stanza];
    stanzas->xml->last_ns[stanza] = stanzas->time_ns;
    return interval_ns;
}

/* With its two parts inside it, if their names are given. */
static void add_space(struct bytes *out, const struct heap_parts *parts, enum heap_part first,
                      const char *name, const char *first_name, const char *second_name)
{
    struct heap_summary space = heap_parts_sum(parts, 3U << first);
    if (!first_name)
        bytes_print(out, "    <mem type=\"%s\" " USAGE " />\n", name, AS_USAGE(space));
    else
        bytes_print(out,
                    "    <mem type=\"%s\" " USAGE ">\n      <mem type=\"%s\" " USAGE
                    " />\n      <mem type=\"%s\" " USAGE " />\n    </mem>\n",
                    name, AS_USAGE(space), first_name, AS_USAGE(parts->of[first]), second_name,
                    AS_USAGE(parts->of[first + 1]));
}

static void add_memory(const struct stanzas *stanzas, struct heap_summary heap,
                       const struct heap_parts *parts)
{
    const lgc_config *config = &stanzas->description->config;
    bytes_print(stanzas->out, "  <mem-info id=\"%lu\" " USAGE ">\n", next_id(stanzas), AS_USAGE(heap));
    if (config->young_collector.text)
        add_space(stanzas->out, parts, PART_EDEN, "nursery", "allocate", "survivor");
    add_space(stanzas->out, parts, PART_SMALL, "tenure", config->large_object_area.number ? "soa" : NULL,
              "loa");
    bytes_print(stanzas->out, "  </mem-info>\n");
}

static void add_allocation(const struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    size_t bytes = cycle->allocated_bytes - stanzas->xml->allocated_bytes;
    size_t large_bytes = cycle->large_allocated_bytes - stanzas->xml->large_allocated_bytes;
    bytes_print(stanzas->out,
                "<allocation-stats totalBytes=\"%zu\" discardedBytes=\"0\">\n"
                "  <allocated-bytes non-tlh=\"%zu\" tlh=\"%zu\" />\n</allocation-stats>\n",
                bytes, large_bytes, bytes - large_bytes);
    stanzas->xml->allocated_bytes = cycle->allocated_bytes;
    stanzas->xml->large_allocated_bytes = cycle->large_allocated_bytes;
}

static void begin_operation(struct stanzas *stanzas, const char *type, uint64_t duration_ns, bool is_empty)
{
    stanzas->time_ns += duration_ns;
    bytes_print(stanzas->out,
                "<gc-op id=\"%lu\" type=\"%s\" timems=\"" MS "\" contextid=\"%lu\" timestamp=\"%s\"%s>\n",
                next_id(stanzas), type, AS_MILLISECONDS(duration_ns), stanzas->context, stamp(stanzas),
                is_empty ? " /" : "");
}

static void add_references(struct bytes *out, const struct cycle_record *cycle)
{
    static const char names[REFERENCE_TYPE_COUNT][sizeof "phantom"] = {
        [REFERENCE_SOFT] = "soft", [REFERENCE_WEAK] = "weak", [REFERENCE_PHANTOM] = "phantom"};
    if (cycle->cleared_references[REFERENCE_FINAL])
        bytes_print(out, "  <finalization enqueued=\"%zu\" />\n", cycle->cleared_references[REFERENCE_FINAL]);
    for (enum reference_type type = 0; type < REFERENCE_TYPE_COUNT; type++)
        if (names[type][0] && cycle->cleared_references[type])
            bytes_print(out, "  <references type=\"%s\" cleared=\"%zu\" />\n", names[type],
                        cycle->cleared_references[type]);
}

static void add_copies(struct bytes *out, const struct cycle_record *cycle)
{
    size_t nursery_bytes = heap_parts_sum(&cycle->parts_before, PARTS_NURSERY).capacity_bytes;
    bytes_print(out,
                "  <scavenger-info tenureage=\"%u\" tenuremask=\"%04X\" tiltratio=\"%zu\" />\n"
                "  <memory-copied type=\"nursery\" objects=\"%zu\" bytes=\"%zu\" bytesdiscarded=\"0\" />\n"
                "  <memory-copied type=\"tenure\" objects=\"%zu\" bytes=\"%zu\" bytesdiscarded=\"0\" />\n",
                cycle->tenure_threshold, 0xFFFFU << cycle->tenure_threshold & 0xFFFF,
                cycle->parts_before.of[PART_EDEN].capacity_bytes * 100 / max_size(nursery_bytes, 1),
                cycle->copied_objects, cycle->copied_bytes, cycle->promoted_objects, cycle->promoted_bytes);
}

static void add_operations(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    const uint64_t *ns = cycle->phase_ns;
    struct bytes *out = stanzas->out;
    bool is_local = cycle->type == CYCLE_SCAVENGE;
    begin_operation(stanzas, is_local ? "scavenge" : "mark",
                    ns[PHASE_ROOTS] + ns[PHASE_MARK] + ns[PHASE_COPY] + ns[PHASE_WEAK], false);
    if (is_local)
        add_copies(out, cycle);
    else
        bytes_print(out, "  <trace-info objectcount=\"%zu\" scancount=\"%zu\" scanbytes=\"%zu\" />\n",
                    cycle->live_objects, cycle->scanned_objects, cycle->scanned_bytes);
    add_references(out, cycle);
    if (cycle->ran_out_of_room || cycle->abandoned)
        bytes_print(out, "  <warning details=\"%s\" />\n",
                    cycle->abandoned ? "abandoned by the program" : "ran out of room to copy");
    bytes_print(out, "</gc-op>\n");
    if (!is_local && !cycle->abandoned)
        begin_operation(stanzas, "sweep", ns[PHASE_SWEEP], true);
    if (!ns[PHASE_COMPACT])
        return;
    begin_operation(stanzas, "compact", ns[PHASE_COMPACT], false);
    bytes_print(out, "  <compact-info movebytes=\"%zu\" reason=\"%s\" />\n</gc-op>\n", cycle->compacted_bytes,
                cycle_cause_name(cycle->cause));
}

static void add_collection(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    uint64_t start_ns = stanzas->time_ns;
    bytes_print(stanzas->out, "<gc-start id=\"%lu\" type=\"%s\" contextid=\"%lu\" timestamp=\"%s\">\n",
                next_id(stanzas), stanzas->type, stanzas->context, stamp(stanzas));
    add_memory(stanzas, cycle->before, &cycle->parts_before);
    bytes_print(stanzas->out, "</gc-start>\n");
    add_allocation(stanzas);
    add_operations(stanzas);
    stanzas->time_ns = cycle->last_pause_start_ns + cycle->total_pause_ns - cycle->phase_ns[PHASE_RESUME];
    verbose_xml_add_resize(stanzas->xml, stanzas->xml->resize, stanzas->time_ns);
    bytes_print(stanzas->out,
                "<gc-end id=\"%lu\" type=\"%s\" contextid=\"%lu\" durationms=\"" MS "\" usertimems=\"" MS
                "\" systemtimems=\"" MS "\" stalltimems=\"0.000\" timestamp=\"%s\" activeThreads=\"%u\">\n",
                next_id(stanzas), stanzas->type, stanzas->context,
                AS_MILLISECONDS(stanzas->time_ns - start_ns), AS_MILLISECONDS(cycle_user_cpu_ns(cycle)),
                AS_MILLISECONDS(cycle->system_cpu_ns), stamp(stanzas), cycle->markers);
    add_memory(stanzas, cycle->after, &cycle->parts_after);
    bytes_print(stanzas->out, "</gc-end>\n");
}

/* The schema has no place for the cycle's own ID and cause but a comment. */
static void add_cycle(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    uint64_t interval_ns =
        take_interval_ns(stanzas, cycle->type == CYCLE_SCAVENGE ? STANZA_LOCAL_CYCLE : STANZA_GLOBAL_CYCLE);
    stanzas->context = next_id(stanzas);
    bytes_print(stanzas->out,
                "<!-- gcId=%lu cause=%s -->\n"
                "<cycle-start id=\"%lu\" type=\"%s\" contextid=\"0\" timestamp=\"%s\" intervalms=\"" MS
                "\" />\n",
                cycle->id, cycle_cause_name(cycle->cause), stanzas->context, stanzas->type, stamp(stanzas),
                AS_MILLISECONDS(interval_ns));
    if (cycle->type != CYCLE_EPSILON)
        add_collection(stanzas);
    bytes_print(stanzas->out, "<cycle-end id=\"%lu\" type=\"%s\" contextid=\"%lu\" timestamp=\"%s\" />\n",
                next_id(stanzas), stanzas->type, stanzas->context, stamp(stanzas));
}

static void add_percolation(const struct stanzas *stanzas)
{
    enum cycle_cause cause = stanzas->cycle->cause;
    if (cause >= CAUSE_PERCOLATE && cause <= CAUSE_PERCOLATE_AGGRESSIVE)
        bytes_print(stanzas->out,
                    "<percolate-collect " ID_AND_TIME " from=\"nursery\" to=\"global\" reason=\"%s\" />\n",
                    next_id(stanzas), stamp(stanzas), stanzas->cycle->reason);
}

static void add_requested_cycle(struct stanzas *stanzas)
{
    enum cycle_cause cause = stanzas->cycle->cause;
    uint64_t interval_ns = take_interval_ns(stanzas, STANZA_REQUEST);
    bytes_print(
        stanzas->out, "<sys-start id=\"%lu\" reason=\"%s\" timestamp=\"%s\" intervalms=\"" MS "\" />\n",
        next_id(stanzas), cycle_cause_name(cause == CAUSE_EXPLICIT_NO_COMPACTION ? CAUSE_EXPLICIT : cause),
        stamp(stanzas), AS_MILLISECONDS(interval_ns));
    add_percolation(stanzas);
    add_cycle(stanzas);
    bytes_print(stanzas->out, "<sys-end " ID_AND_TIME " />\n", next_id(stanzas), stamp(stanzas));
}

static void add_needed_cycle(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    const char *space = cycle->type == CYCLE_SCAVENGE ? "nursery" : "tenure";
    bool is_met = cycle->request_is_met || !cycle->request_bytes;
    uint64_t interval_ns = take_interval_ns(stanzas, STANZA_FAILURE);
    bytes_print(stanzas->out,
                "<af-start id=\"%lu\" threadId=\"%016lX\" totalBytesRequested=\"%zu\" timestamp=\"%s\" "
                "intervalms=\"" MS "\" type=\"%s\" />\n",
                next_id(stanzas), stanzas->thread, cycle->request_bytes, stamp(stanzas),
                AS_MILLISECONDS(interval_ns), space);
    add_percolation(stanzas);
    add_cycle(stanzas);
    bytes_print(stanzas->out, "<allocation-%s id=\"%lu\" threadId=\"%016lX\" bytesRequested=\"%zu\" />\n",
                is_met ? "satisfied" : "unsatisfied", next_id(stanzas), stanzas->thread,
                cycle->request_bytes);
    bytes_print(stanzas->out, "<af-end " ID_AND_TIME " threadId=\"%016lX\" success=\"%s\" from=\"%s\" />\n",
                next_id(stanzas), stamp(stanzas), stanzas->thread, is_met ? "true" : "false", space);
}

static void add_pause(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    stanzas->time_ns = cycle->last_pause_start_ns;
    uint64_t interval_ns = take_interval_ns(stanzas, STANZA_PAUSE);
    bytes_print(stanzas->out,
                "<exclusive-start " ID_AND_TIME " intervalms=\"" MS "\">\n  <response-info timems=\"" MS
                "\" idlems=\"0.000\" threads=\"%u\" lastid=\"%016lX\" />\n</exclusive-start>\n",
                next_id(stanzas), stamp(stanzas), AS_MILLISECONDS(interval_ns),
                AS_MILLISECONDS(cycle->phase_ns[PHASE_STOP]), cycle->stopped_threads, stanzas->thread);
    stanzas->time_ns += cycle->phase_ns[PHASE_STOP];
    if (cycle->is_requested)
        add_requested_cycle(stanzas);
    else
        add_needed_cycle(stanzas);
    stanzas->time_ns = cycle->last_pause_start_ns + cycle->total_pause_ns;
    bytes_print(stanzas->out, "<exclusive-end " ID_AND_TIME " durationms=\"" MS "\" />\n\n", next_id(stanzas),
                stamp(stanzas), AS_MILLISECONDS(cycle->total_pause_ns));
}

void verbose_xml_add_cycle(struct verbose_xml *xml, const struct description *description,
                           const struct cycle_record *cycle, uint64_t thread)
{
    struct stanzas stanzas = {xml,    &xml->text, description,    cycle, cycle_type_name(cycle->type),
                              thread, 0,          cycle->start_ns};
    if (cycle->type == CYCLE_EPSILON)
        add_requested_cycle(&stanzas);
    else
        add_pause(&stanzas);
    xml->resize = (struct resize_record){0};
}
