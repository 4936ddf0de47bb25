#include "formats/verbose_stanzas.h"

#define USAGE "free=\"%zu\" total=\"%zu\" percent=\"%zu\""
#define AS_USAGE(heap)                                                                                       \
    (heap).capacity_bytes - (heap).used_bytes, (heap).capacity_bytes,                                        \
        ((heap).capacity_bytes - (heap).used_bytes) * 100 / max_size((heap).capacity_bytes, 1)

uint64_t stanza_take_interval_ns(const struct stanzas *stanzas, enum verbose_stanza stanza)
{
    uint64_t interval_ns = stanzas->time_ns - stanzas->xml->last_ns[stanza];
    stanzas->xml->last_ns[stanza] = stanzas->time_ns;
    return interval_ns;
}

void stanza_begin_pause(struct stanzas *stanzas)
{
    const struct verbose_pause *pause = stanzas->pause;
    stanzas->time_ns = pause->start_ns;
    uint64_t interval_ns = stanza_take_interval_ns(stanzas, STANZA_PAUSE);
    bytes_print(stanzas->out,
                "<exclusive-start " ID_AND_TIME " intervalms=\"" MS "\">\n  <response-info timems=\"" MS
                "\" idlems=\"0.000\" threads=\"%u\" lastid=\"%016lX\" />\n</exclusive-start>\n",
                stanza_id(stanzas), stanza_stamp(stanzas), AS_MILLISECONDS(interval_ns),
                AS_MILLISECONDS(pause->phase_ns[PHASE_STOP]), stanzas->cycle->stopped_threads, pause->thread);
    stanzas->time_ns += pause->phase_ns[PHASE_STOP];
}

void stanza_end_pause(struct stanzas *stanzas)
{
    stanzas->time_ns = stanzas->pause->start_ns + stanzas->pause->duration_ns;
    bytes_print(stanzas->out, "<exclusive-end " ID_AND_TIME " durationms=\"" MS "\" />\n\n",
                stanza_id(stanzas), stanza_stamp(stanzas), AS_MILLISECONDS(stanzas->pause->duration_ns));
}

/* The schema has no place for the cycle's own ID and cause but a comment. */
void stanza_begin_cycle(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    uint64_t interval_ns = stanza_take_interval_ns(
        stanzas, cycle->type == CYCLE_SCAVENGE ? STANZA_LOCAL_CYCLE : STANZA_GLOBAL_CYCLE);
    stanzas->context = stanza_id(stanzas);
    bytes_print(stanzas->out,
                "<!-- gcId=%lu cause=%s -->\n"
                "<cycle-start id=\"%lu\" type=\"%s\" contextid=\"0\" timestamp=\"%s\" intervalms=\"" MS
                "\" />\n",
                cycle->id, cycle_cause_name(cycle->cause), stanzas->context, stanzas->type,
                stanza_stamp(stanzas), AS_MILLISECONDS(interval_ns));
}

void stanza_end_cycle(const struct stanzas *stanzas)
{
    bytes_print(stanzas->out, "<cycle-end id=\"%lu\" type=\"%s\" contextid=\"%lu\" timestamp=\"%s\" />\n",
                stanza_id(stanzas), stanzas->type, stanzas->context, stanza_stamp(stanzas));
}

void stanza_add_taxation(const struct stanzas *stanzas, size_t threshold_bytes)
{
    uint64_t interval_ns = stanza_take_interval_ns(stanzas, STANZA_FAILURE);
    bytes_print(stanzas->out,
                "<allocation-taxation " ID_AND_TIME " taxation-threshold=\"%zu\" intervalms=\"" MS "\" />\n",
                stanza_id(stanzas), stanza_stamp(stanzas), threshold_bytes, AS_MILLISECONDS(interval_ns));
}

void stanza_add_halt(const struct stanzas *stanzas)
{
    const struct halt_record *halt = &stanzas->cycle->halt;
    const struct concurrent_record *work = &stanzas->cycle->concurrent;
    bytes_print(stanzas->out, "<concurrent-halted " ID_AND_TIME ">\n  <halted state=\"%s\" status=\"%s",
                stanza_id(stanzas), stanza_stamp(stanzas), phase_name(halt->phase), halt->reason);
    FOR_EACH_UNFINISHED (each, halt->unfinished)
        bytes_print(stanzas->out, ", %s incomplete", unfinished_work_name(each));
    size_t program_bytes = excess(work->traced_by_program_bytes, stanzas->pause->traced_bytes);
    size_t bytes = program_bytes + work->traced_in_background_bytes;
    bytes_print(stanzas->out,
                "\" />\n  <traced bytesTarget=\"%zu\" bytesTotal=\"%zu\" bytesByMutator=\"%zu\" "
                "bytesByHelper=\"%zu\" percent=\"%zu\" />\n"
                "  <cards cleaned=\"%zu\" thresholdBytes=\"%zu\" />\n</concurrent-halted>\n",
                work->expected_work_bytes, bytes, program_bytes, work->traced_in_background_bytes,
                bytes * 100 / max_size(work->expected_work_bytes, 1),
                work->cleaned_cards - stanzas->pause->cleaned_cards, work->runway_bytes);
}

static void add_pool(struct bytes *out, const char *indent, const char *name, struct heap_summary pool)
{
    bytes_print(out, "%s<mem type=\"%s\" " USAGE " />\n", indent, name, AS_USAGE(pool));
}

static void add_space(struct bytes *out, const char *name, const struct heap_parts *parts,
                      const char *first_name, unsigned first, const char *second_name, unsigned second)
{
    struct heap_summary space = heap_parts_sum(parts, first | second);
    bytes_print(out, "    <mem type=\"%s\" " USAGE ">\n", name, AS_USAGE(space));
    add_pool(out, "      ", first_name, heap_parts_sum(parts, first));
    add_pool(out, "      ", second_name, heap_parts_sum(parts, second));
    bytes_print(out, "    </mem>\n");
}

static void add_generations(struct bytes *out, const lgc_config *config, const struct heap_parts *parts)
{
    if (config->young_collector.text)
        add_space(out, "nursery", parts, "allocate", PARTS_EDEN, "survivor", PARTS_SURVIVOR);
    if (config->large_object_area.number)
        add_space(out, "tenure", parts, "soa", PARTS_SMALL, "loa", PARTS_LARGE);
    else
        add_pool(out, "    ", "tenure", heap_parts_sum(parts, PARTS_TENURED));
}

static void add_memory(const struct stanzas *stanzas, const struct heap_parts *parts)
{
    struct heap_summary heap = heap_parts_sum(parts, PARTS_ALL);
    bytes_print(stanzas->out, "  <mem-info id=\"%lu\" " USAGE ">\n", stanza_id(stanzas), AS_USAGE(heap));
    if (stanzas->description->has_regions)
        add_pool(stanzas->out, "    ", "eden", parts->of[PART_EDEN]);
    else
        add_generations(stanzas->out, &stanzas->description->config, parts);
    bytes_print(stanzas->out, "  </mem-info>\n");
}

static void add_allocation(struct verbose_xml *xml, const struct verbose_memory *memory)
{
    size_t bytes = excess(memory->allocated_bytes, xml->allocated_bytes);
    size_t large_bytes = min_size(excess(memory->large_allocated_bytes, xml->large_allocated_bytes), bytes);
    bytes_print(&xml->text,
                "<allocation-stats totalBytes=\"%zu\" discardedBytes=\"0\">\n"
                "  <allocated-bytes non-tlh=\"%zu\" tlh=\"%zu\" />\n</allocation-stats>\n",
                bytes, large_bytes, bytes - large_bytes);
    xml->allocated_bytes += bytes;
    xml->large_allocated_bytes += large_bytes;
}

void stanza_begin_body(const struct stanzas *stanzas)
{
    bytes_print(stanzas->out, "<gc-start id=\"%lu\" type=\"%s\" contextid=\"%lu\" timestamp=\"%s\">\n",
                stanza_id(stanzas), stanzas->type, stanzas->context, stanza_stamp(stanzas));
    add_memory(stanzas, &stanzas->pause->before.parts);
    bytes_print(stanzas->out, "</gc-start>\n");
    add_allocation(stanzas->xml, &stanzas->pause->before);
}

static uint64_t work_end_ns(const struct verbose_pause *pause)
{
    return pause->start_ns + pause->duration_ns - pause->phase_ns[PHASE_RESUME];
}

void stanza_add_resize(const struct stanzas *stanzas)
{
    verbose_xml_add_resize(stanzas->xml, stanzas->xml->resize, stanzas->time_ns);
    stanzas->xml->resize = (struct resize_record){0};
}

/* CPU time is known only for a cycle as a whole, so its last pause has all of it. */
void stanza_end_body(struct stanzas *stanzas)
{
    const struct verbose_pause *pause = stanzas->pause;
    const struct cycle_record *cycle = stanzas->cycle;
    stanzas->time_ns = work_end_ns(pause);
    stanza_add_resize(stanzas);
    bytes_print(stanzas->out,
                "<gc-end id=\"%lu\" type=\"%s\" contextid=\"%lu\" durationms=\"" MS "\" usertimems=\"" MS
                "\" systemtimems=\"" MS "\" stalltimems=\"0.000\" timestamp=\"%s\" activeThreads=\"%u\">\n",
                stanza_id(stanzas), stanzas->type, stanzas->context,
                AS_MILLISECONDS(stanzas->time_ns - pause->start_ns - pause->phase_ns[PHASE_STOP]),
                AS_MILLISECONDS(pause->is_last ? cycle_user_cpu_ns(cycle) : 0),
                AS_MILLISECONDS(pause->is_last ? cycle->system_cpu_ns : 0), stanza_stamp(stanzas),
                cycle->markers);
    add_memory(stanzas, &pause->after.parts);
    bytes_print(stanzas->out, "</gc-end>\n");
}

void stanza_begin_operation(struct stanzas *stanzas, const char *type, uint64_t duration_ns, bool is_empty)
{
    stanzas->time_ns = min_size(stanzas->time_ns + duration_ns, work_end_ns(stanzas->pause));
    bytes_print(stanzas->out,
                "<gc-op id=\"%lu\" type=\"%s\" timems=\"" MS "\" contextid=\"%lu\" timestamp=\"%s\"%s>\n",
                stanza_id(stanzas), type, AS_MILLISECONDS(duration_ns), stanzas->context,
                stanza_stamp(stanzas), is_empty ? " /" : "");
}

void stanza_add_finalization(const struct stanzas *stanzas)
{
    size_t count = stanzas->cycle->cleared_references[REFERENCE_FINAL];
    if (count)
        bytes_print(stanzas->out, "  <finalization enqueued=\"%zu\" />\n", count);
}

void stanza_add_references(const struct stanzas *stanzas)
{
    static const char names[REFERENCE_TYPE_COUNT][sizeof "phantom"] = {
        [REFERENCE_SOFT] = "soft", [REFERENCE_WEAK] = "weak", [REFERENCE_PHANTOM] = "phantom"};
    const size_t *counts = stanzas->cycle->cleared_references;
    for (enum reference_type type = 0; type < REFERENCE_TYPE_COUNT; type++)
        if (names[type][0] && counts[type])
            bytes_print(stanzas->out, "  <references type=\"%s\" cleared=\"%zu\" />\n", names[type],
                        counts[type]);
}

static void add_warning(const struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    if (cycle->ran_out_of_room || cycle->abandoned)
        bytes_print(stanzas->out, "  <warning details=\"%s\" />\n",
                    cycle->abandoned ? "abandoned by the program" : "ran out of room to copy");
}

void stanza_end_tracing_operation(struct stanzas *stanzas)
{
    stanza_add_finalization(stanzas);
    stanza_add_references(stanzas);
    add_warning(stanzas);
    bytes_print(stanzas->out, "</gc-op>\n");
}

void stanza_add_mark(struct stanzas *stanzas, uint64_t duration_ns)
{
    const struct cycle_record *cycle = stanzas->cycle;
    stanza_begin_operation(stanzas, "mark", duration_ns, false);
    bytes_print(stanzas->out, "  <trace-info objectcount=\"%zu\" scancount=\"%zu\" scanbytes=\"%zu\" />\n",
                cycle->live_objects, cycle->scanned_objects, cycle->scanned_bytes);
    stanza_end_tracing_operation(stanzas);
}

void stanza_add_sweep(struct stanzas *stanzas)
{
    const uint64_t *ns = stanzas->pause->phase_ns;
    stanza_begin_operation(stanzas, "sweep", ns[PHASE_SWEEP], true);
    if (!ns[PHASE_COMPACT])
        return;
    stanza_begin_operation(stanzas, "compact", ns[PHASE_COMPACT], false);
    bytes_print(stanzas->out, "  <compact-info movebytes=\"%zu\" reason=\"%s\" />\n</gc-op>\n",
                stanzas->cycle->compacted_bytes, cycle_cause_name(stanzas->cycle->cause));
}
