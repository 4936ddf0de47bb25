/* The file of allocation statistics. */
#include "formats/tgc_text.h"
#include "observe/output.h"
#include "os/thread.h"

struct tgc {
    struct output output;
    struct bytes text;
    bool has_final_title;
    uint64_t titled_id; /* the cycle that the last title is of */
};

static int open_tgc(struct output *output)
{
    struct tgc *tgc = (struct tgc *)output;
    bytes_print(&tgc->text, "Allocation statistics of process %u, %s\n", (unsigned)os_process_id(),
                output->label);
    return output_try_text(&output->file, &tgc->text);
}

static void introduce(struct output *output)
{
    struct tgc *tgc = (struct tgc *)output;
    bytes_print(&tgc->text,
                "lucidgc %s, policy %s. Sizes are in bytes, and a size class goes by its least.\n"
                "Ranks are of objects from %u bytes. In brackets is the moment at which a table was taken.\n",
                LUCIDGC_VERSION, output->description.config.policy.text, (unsigned)LGC_LEAST_PROFILED_BYTES);
    output_write_text(&output->file, &tgc->text);
}

/* Local cycles come between the parts of a concurrent one. */
static void return_to(struct tgc *tgc, const struct cycle_record *cycle)
{
    if (tgc->titled_id != cycle->id || tgc->has_final_title)
        tgc_text_continue_cycle(&tgc->text, cycle);
    tgc->titled_id = cycle->id;
    tgc->has_final_title = false;
}

static void add_statistics(struct tgc *tgc, const struct event *event)
{
    if (event->cycle)
        return_to(tgc, event->cycle);
    if (!event->cycle && !tgc->has_final_title)
        bytes_print(&tgc->text, "\n=== Since the last cycle\n");
    tgc->has_final_title = !event->cycle;
    tgc_text_add_statistics(&tgc->text, event, tgc->output.options->tgc_level != TGC_BRIEF);
}

static void notify(struct output *output, const struct event *event)
{
    struct tgc *tgc = (struct tgc *)output;
    switch (event->type) {
    case EVENT_CYCLE_START:
        tgc_text_begin_cycle(&tgc->text, event->cycle);
        tgc->titled_id = event->cycle->id;
        tgc->has_final_title = false;
        break;
    case EVENT_CYCLE_HALTED:
        return_to(tgc, event->cycle);
        tgc_text_add_halt(&tgc->text, &event->cycle->halt);
        break;
    case EVENT_CYCLE_END:
        tgc_text_end_cycle(&tgc->text, event->cycle);
        break;
    case EVENT_ALLOCATION_PROFILE:
    case EVENT_FREE_MEMORY:
    case EVENT_FRAGMENTATION:
        add_statistics(tgc, event);
        break;
    default:
        break;
    }
    if (!output->holds_back)
        output_write_text(&output->file, &tgc->text);
}

static void finish(struct output *output)
{
    output_write_text(&output->file, &((struct tgc *)output)->text);
}

static void release(struct output *output, bool is_own)
{
    (void)is_own;
    bytes_free(&((struct tgc *)output)->text);
}

const struct output_format tgc_format = {
    sizeof(struct tgc), OS_FILE_APPENDED, open_tgc, introduce, notify, finish, release};
