/* Steps that call the functions of recording.h. */
#include "steps.h"

#include <limits.h>
#include <lucidgc/management.h>
#include <stdio.h>
#include <unistd.h>

static lgc_error error;

/* A number stands for itself, so that it can be a wrong one. */
static lgc_output output_named(const char *name)
{
    return number(name) ?: (size_t)choice(name, (const char *[]){"jfr", "verbose-gc", "tgc", NULL});
}

static void answer(bool is_done)
{
    say("answer\tdone=%d\tmessage=%s", is_done, is_done ? "" : error.message);
}

/* OUTPUT NAME */
static void start_output(char **arguments)
{
    answer(lgc_start_output(output_named(arguments[0]), arguments[1], &error));
}

/* OUTPUT */
static void stop_output(char **arguments)
{
    answer(lgc_stop_output(output_named(arguments[0]), &error));
}

/* OPTIONS */
static void set_options(char **arguments)
{
    answer(lgc_set_recording_options(arguments[0], &error));
}

/* OUTPUT CAPACITY */
static void print_path(char **arguments)
{
    char path[PATH_MAX] = "untouched";
    size_t length = lgc_output_path(output_named(arguments[0]), path, number(arguments[1]));
    say("path\tlength=%zu\ttext=%s", length, path);
}

static void checkpoint(char **arguments)
{
    (void)arguments;
    answer(lgc_checkpoint(&error));
}

/* OPTIONS */
static void restore(char **arguments)
{
    answer(lgc_restore(arguments[0], &error));
}

/* NAME TEXT */
static void mark(char **arguments)
{
    lgc_mark(arguments[0], arguments[1]);
}

/* COUNT TEXT: each is named by its number. */
static void mark_often(char **arguments)
{
    for (size_t index = 0; index < number(arguments[0]); index++) {
        char name[sizeof "18446744073709551615"];
        snprintf(name, sizeof name, "%zu", index);
        lgc_mark(name, arguments[1]);
    }
}

/* NAME MICROSECONDS */
static void mark_sleep(char **arguments)
{
    uint64_t own_start_ns = own_clock_ns(CLOCK_MONOTONIC);
    uint64_t start_ns = lgc_now_ns();
    usleep(number(arguments[1]));
    lgc_mark_span(arguments[0], NULL, start_ns);
    say("slept\tns=%lu", own_clock_ns(CLOCK_MONOTONIC) - own_start_ns);
}

static void mark_event(const lgc_event *event, void *data)
{
    static const char *const names[] = {"cycle start", "cycle end", "pause start", "pause end"};
    (void)data;
    lgc_mark(names[event->kind], NULL);
}

static void mark_in_hooks(char **arguments)
{
    (void)arguments;
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_PAUSE_END + 1) - 1, mark_event, NULL);
}

static void try_calls(const lgc_event *event, void *data)
{
    (void)event, (void)data;
    answer(lgc_start_output(LGC_OUTPUT_JFR, "hook.jfr", &error));
    answer(lgc_stop_output(LGC_OUTPUT_JFR, &error));
    answer(lgc_set_recording_options("jfr=hook.jfr", &error));
}

static void steer_in_hook(char **arguments)
{
    (void)arguments;
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CYCLE_END), try_calls, NULL);
}

const struct step recording_steps[] = {
    {"start", 2, start_output},
    {"stop", 1, stop_output},
    {"set", 1, set_options},
    {"path", 2, print_path},
    {"checkpoint", 0, checkpoint},
    {"restore", 1, restore},
    {"mark", 2, mark},
    {"mark-often", 2, mark_often},
    {"mark-sleep", 2, mark_sleep},
    {"mark-in-hooks", 0, mark_in_hooks},
    {"steer-in-hook", 0, steer_in_hook},
    {0},
};
