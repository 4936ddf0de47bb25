/* Sampled allocations as JFR events. Views take events of one time for one batch. */
#include "formats/jfr_events.h"

struct adding {
    struct jfr_writer *writer;
    const struct event *event;
};

static uint64_t stack_key(const struct adding *adding, struct site_stack stack)
{
    uint64_t key = 0;
    if (stack.hash && jfr_stack_is_new(adding->writer, stack.hash, &key)) {
        struct site site;
        adding->event->sites->list_frames(stack, &site);
        jfr_add_stack(adding->writer, key, &site);
    }
    return key;
}

static void add_allocated(const struct site_sample *sample, struct site_stack stack, void *context)
{
    struct jfr_writer *writer = ((struct adding *)context)->writer;
    JFR_EVENT(writer, JFR_ALLOCATION_SAMPLE, sample->time_ns,
              jfr_thread_key(writer, sample->thread_id, sample->thread_serial), stack_key(context, stack),
              jfr_class_key(writer, sample->type), sample->weight_bytes);
}

static void add_live(const struct site_sample *sample, struct site_stack stack, void *context)
{
    const struct adding *adding = context;
    struct jfr_writer *writer = adding->writer;
    uint64_t now_ns = adding->event->time_ns;
    JFR_EVENT(writer, JFR_OLD_OBJECT_SAMPLE, now_ns, 0,
              jfr_thread_key(writer, sample->thread_id, sample->thread_serial), stack_key(adding, stack),
              sample->time_ns, sample->bytes, now_ns - sample->time_ns, sample->heap_used_bytes,
              jfr_object_key(writer, sample->address, sample->type), JFR_NO_INT, 0);
}

static void add_live_site(const struct site *site, struct site_stack stack, void *context)
{
    const struct adding *adding = context;
    JFR_EVENT(adding->writer, JFR_LIVE_SITE, adding->event->time_ns, stack_key(adding, stack),
              adding->event->sites->cycle_id, jfr_class_key(adding->writer, site->type), site->live_objects,
              site->live_bytes);
}

void jfr_add_sites(struct jfr_writer *writer, const struct event *event)
{
    event->sites->read(
        &(struct sites_reader){add_allocated, add_live, add_live_site, &(struct adding){writer, event}});
}
