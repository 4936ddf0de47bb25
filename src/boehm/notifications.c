#include "boehm/notifications.h"

#include "boehm/debug.h"
#include "boehm/door.h"
#include "boehm/environment.h"
#include "boehm/finalization.h"
#include "boehm/leaks.h"
#include "boehm/messages.h"
#include "boehm/statistics.h"
#include "observe/log.h"
#include "os/mappings.h"

GC_on_heap_resize_proc GC_on_heap_resize;
static GC_on_collection_event_proc on_collection_event;
static GC_on_thread_event_proc on_thread_event;
static GC_start_callback_proc on_cycle_start;

static bool in_pause;
static bool has_resized;

/* Found in the pause and reported after it. Hidden, because static data is a root. */
static GC_hidden_pointer self_reaching_object;

DEFINE_LOCKED_ACCESSORS(on_heap_resize, GC_on_heap_resize_proc, GC_on_heap_resize)
DEFINE_LOCKED_ACCESSORS(on_collection_event, GC_on_collection_event_proc, on_collection_event)
DEFINE_LOCKED_ACCESSORS(on_thread_event, GC_on_thread_event_proc, on_thread_event)
DEFINE_LOCKED_ACCESSORS(start_callback, GC_start_callback_proc, on_cycle_start)

static void tell(GC_EventType type)
{
    if (on_collection_event)
        on_collection_event(type);
}

/* Whatever its header says, Boehm calls this with the world running, and programs print from it. */
static void tell_resize(void)
{
    bool wanted = has_resized && GC_on_heap_resize;
    has_resized = false;
    if (wanted)
        GC_on_heap_resize(GC_get_heap_size());
}

static void end_marking(void)
{
    tell(GC_EVENT_MARK_END);
    GC_gc_no++;
}

/* A program may take a lock in its start callback and release it in its root callback, as Crystal does. */
static void begin_pause(const struct cycle_record *cycle)
{
    if (cycle->is_concurrent && cycle->pause_kind != PAUSE_INITIAL && on_cycle_start &&
        door_has_root_callback())
        on_cycle_start();
    tell(GC_EVENT_PRE_STOP_WORLD);
    in_pause = true;
}

static void begin_phase(enum phase phase)
{
    if (phase == PHASE_ROOTS)
        tell(GC_EVENT_MARK_START);
    else if (phase == PHASE_WEAK)
        end_marking();
    else if (phase == PHASE_SWEEP)
        debug_check_heap();
    else if (phase == PHASE_RESUME)
        tell(GC_EVENT_PRE_START_WORLD);
    else if (phase == PHASE_RECLAIM)
        tell(GC_EVENT_RECLAIM_START);
}

static void end_phase(enum phase phase, const struct cycle_record *cycle)
{
    if (phase == PHASE_STOP) {
        tell(GC_EVENT_POST_STOP_WORLD);
    } else if (phase == PHASE_RECLAIM) {
        finalization_announce_ready();
        statistics_note_cycle(cycle);
        tell(GC_EVENT_RECLAIM_END);
    }
}

static void end_cycle(const struct cycle_record *cycle)
{
    if (self_reaching_object)
        messages_warn("the object at %p reaches itself, so its finalizer can never run",
                      GC_REVEAL_POINTER(self_reaching_object));
    self_reaching_object = 0;
    if (environment.prints_statistics)
        log_write_cycle(messages_log_descriptor(), cycle);
    if (environment.prints_address_map)
        os_print_mappings(messages_log_descriptor());
    if (environment.dumps_regularly)
        GC_dump_named(NULL);
    leaks_finish_report();
    if (!cycle->abandoned)
        tell(GC_EVENT_END);
}

static void on_event(const struct event *event)
{
    switch (event->type) {
    case EVENT_CYCLE_START:
        if (event->cycle->type == CYCLE_EPSILON)
            break;
        tell(GC_EVENT_START);
        if (on_cycle_start)
            on_cycle_start();
        break;
    case EVENT_CYCLE_END:
        if (event->cycle->type != CYCLE_EPSILON)
            end_cycle(event->cycle);
        break;
    case EVENT_PAUSE_START:
        begin_pause(event->cycle);
        break;
    case EVENT_PAUSE_END:
        in_pause = false;
        tell(GC_EVENT_POST_START_WORLD);
        tell_resize();
        break;
    case EVENT_PHASE_START:
        begin_phase(event->phase);
        break;
    case EVENT_PHASE_END:
        end_phase(event->phase, event->cycle);
        break;
    case EVENT_THREAD_STOPPED:
    case EVENT_THREAD_RESUMED:
        if (on_thread_event)
            on_thread_event(event->type == EVENT_THREAD_STOPPED ? GC_EVENT_THREAD_SUSPENDED
                                                                : GC_EVENT_THREAD_UNSUSPENDED,
                            (void *)event->thread);
        break;
    case EVENT_HEAP_RESIZED:
        has_resized = door.started;
        if (!in_pause)
            tell_resize();
        break;
    case EVENT_FINALIZATION_CYCLE:
        self_reaching_object = GC_HIDE_POINTER(event->object);
        break;
    default:
        break;
    }
}

void notifications_start(void)
{
    static struct listener listener = {.notify = on_event, .runs_program = true};
    events_listen(&listener);
}
