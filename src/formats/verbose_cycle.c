/* The sequence of a cycle that has one pause, or none. */
#include "formats/verbose_stanzas.h"

#define COPIED(type)                                                                                         \
    "  <memory-copied type=\"" type "\" objects=\"%zu\" bytes=\"%zu\" bytesdiscarded=\"0\" />\n"

static void add_copies(struct bytes *out, const struct cycle_record *cycle)
{
    size_t nursery_bytes = heap_parts_sum(&cycle->parts_before, PARTS_NURSERY).capacity_bytes;
    bytes_print(out, "  <scavenger-info tenureage=\"%u\" tenuremask=\"%04X\" tiltratio=\"%zu\" />\n",
                cycle->tenure_threshold, 0xFFFFU << cycle->tenure_threshold & 0xFFFF,
                cycle->parts_before.of[PART_EDEN].capacity_bytes * 100 / max_size(nursery_bytes, 1));
    bytes_print(out, COPIED("nursery"), cycle->copied_objects, cycle->copied_bytes);
    bytes_print(out, COPIED("tenure"), cycle->promoted_objects, cycle->promoted_bytes);
}

/* The schema insists on figures for cards and remembered sets, which are not counted. */
static void add_evacuation(struct bytes *out, const struct cycle_record *cycle)
{
    bytes_print(out, COPIED("eden"), cycle->copied_objects + cycle->promoted_objects,
                cycle->copied_bytes + cycle->promoted_bytes);
    bytes_print(out, COPIED("other"), (size_t)0, cycle->compacted_bytes);
    bytes_print(out,
                "  <memory-cardclean objects=\"0\" bytes=\"0\" />\n  <regions eden=\"%zu\" other=\"%zu\" />\n"
                "  <remembered-set-cleared processed=\"0\" cleared=\"0\" durationms=\"0.000\" />\n",
                cycle->eden_regions, cycle->old_regions);
}

static void add_local_operation(struct stanzas *stanzas, uint64_t duration_ns)
{
    bool is_partial = stanzas->cycle->shown_type == CYCLE_PARTIAL;
    stanza_begin_operation(stanzas, is_partial ? "copy forward" : "scavenge", duration_ns, false);
    (is_partial ? add_evacuation : add_copies)(stanzas->out, stanzas->cycle);
    stanza_end_tracing_operation(stanzas);
}

static void add_collection(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    const uint64_t *ns = cycle->phase_ns;
    uint64_t trace_ns = ns[PHASE_CARDS] + ns[PHASE_ROOTS] + ns[PHASE_MARK] + ns[PHASE_COPY] + ns[PHASE_WEAK];
    stanza_begin_body(stanzas);
    if (cycle->type == CYCLE_SCAVENGE)
        add_local_operation(stanzas, trace_ns);
    else
        stanza_add_mark(stanzas, trace_ns);
    if (cycle->type != CYCLE_SCAVENGE && !cycle->abandoned)
        stanza_add_sweep(stanzas);
    stanza_end_body(stanzas);
}

static void add_cycle(struct stanzas *stanzas)
{
    stanza_begin_cycle(stanzas);
    if (stanzas->cycle->type != CYCLE_EPSILON)
        add_collection(stanzas);
    stanza_end_cycle(stanzas);
}

static void add_percolation(const struct stanzas *stanzas)
{
    enum cycle_cause cause = stanzas->cycle->cause;
    if (cause >= CAUSE_PERCOLATE && cause <= CAUSE_PERCOLATE_AGGRESSIVE)
        bytes_print(stanzas->out,
                    "<percolate-collect " ID_AND_TIME " from=\"nursery\" to=\"global\" reason=\"%s\" />\n",
                    stanza_id(stanzas), stanza_stamp(stanzas), stanzas->cycle->reason);
}

static void add_requested_cycle(struct stanzas *stanzas)
{
    enum cycle_cause cause = stanzas->cycle->cause;
    uint64_t interval_ns = stanza_take_interval_ns(stanzas, STANZA_REQUEST);
    bytes_print(
        stanzas->out, "<sys-start id=\"%lu\" reason=\"%s\" timestamp=\"%s\" intervalms=\"" MS "\" />\n",
        stanza_id(stanzas), cycle_cause_name(cause == CAUSE_EXPLICIT_NO_COMPACTION ? CAUSE_EXPLICIT : cause),
        stanza_stamp(stanzas), AS_MILLISECONDS(interval_ns));
    add_percolation(stanzas);
    add_cycle(stanzas);
    bytes_print(stanzas->out, "<sys-end " ID_AND_TIME " />\n", stanza_id(stanzas), stanza_stamp(stanzas));
}

static void add_needed_cycle(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    const char *space = cycle->type == CYCLE_SCAVENGE ? "nursery" : "tenure";
    bool is_met = cycle->request_is_met || !cycle->request_bytes;
    uint64_t interval_ns = stanza_take_interval_ns(stanzas, STANZA_FAILURE);
    bytes_print(stanzas->out,
                "<af-start id=\"%lu\" threadId=\"%016lX\" totalBytesRequested=\"%zu\" timestamp=\"%s\" "
                "intervalms=\"" MS "\" type=\"%s\" />\n",
                stanza_id(stanzas), stanzas->pause->thread, cycle->request_bytes, stanza_stamp(stanzas),
                AS_MILLISECONDS(interval_ns), space);
    add_percolation(stanzas);
    add_cycle(stanzas);
    bytes_print(stanzas->out, "<allocation-%s id=\"%lu\" threadId=\"%016lX\" bytesRequested=\"%zu\" />\n",
                is_met ? "satisfied" : "unsatisfied", stanza_id(stanzas), stanzas->pause->thread,
                cycle->request_bytes);
    bytes_print(stanzas->out, "<af-end " ID_AND_TIME " threadId=\"%016lX\" success=\"%s\" from=\"%s\" />\n",
                stanza_id(stanzas), stanza_stamp(stanzas), stanzas->pause->thread, is_met ? "true" : "false",
                space);
}

static void add_pause(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    stanza_begin_pause(stanzas);
    if (cycle->is_requested) {
        add_requested_cycle(stanzas);
    } else if (cycle->shown_type == CYCLE_PARTIAL) {
        stanza_add_taxation(stanzas, cycle->parts_before.of[PART_EDEN].capacity_bytes);
        add_cycle(stanzas);
    } else {
        add_needed_cycle(stanzas);
    }
    stanza_end_pause(stanzas);
}

void verbose_xml_add_cycle(struct verbose_xml *xml, const struct description *description,
                           const struct cycle_record *cycle, uint64_t thread)
{
    struct verbose_pause pause = {
        .thread = thread,
        .start_ns = cycle->last_pause_start_ns,
        .duration_ns = cycle->total_pause_ns,
        .before = {cycle->parts_before, cycle->allocated_bytes, cycle->large_allocated_bytes},
        .after = {.parts = cycle->parts_after},
        .is_last = true};
    memcpy(pause.phase_ns, cycle->phase_ns, sizeof pause.phase_ns);
    struct stanzas stanzas = {
        xml, &xml->text, description, cycle, &pause, cycle_type_name(cycle->shown_type), 0, cycle->start_ns};
    if (cycle->type == CYCLE_EPSILON)
        add_requested_cycle(&stanzas);
    else if (description->config.quantum.number)
        metronome_add_pause(&stanzas);
    else
        add_pause(&stanzas);
    xml->resize = (struct resize_record){0};
}
