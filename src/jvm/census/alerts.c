#include "jvm/census/alerts.h"

#include "jvm/cycles.h"
#include "jvm/live.h"
#include "jvm/names.h"
#include "jvm/recording.h"
#include "os/agent/shell.h"
#include "os/thread.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* One census can raise hundreds, so the most serious come first. */
    MOST_COMMANDS = 8,
    LARGEST_CLASS_VARIABLE_BYTES = NAMES_READABLE_BYTES + sizeof "LUCIDGC_CLASS=",
};

struct command {
    struct {
        char kind[32], class[LARGEST_CLASS_VARIABLE_BYTES], bytes[48];
    } variables;
    bool is_waiting;
    pid_t id; /* 0 unless it is running */
};

static struct {
    bool is_heap_over, is_metaspace_over;
    bool has_warned_of_excess, has_warned_of_failure;
    struct command commands[MOST_COMMANDS];
} alerts;

static void queue_command(const struct jfr_alert *alert, const char *class)
{
    for (struct command *each = alerts.commands; each < alerts.commands + MOST_COMMANDS; each++)
        if (!each->is_waiting && !each->id) {
            (void)snprintf(each->variables.kind, sizeof each->variables.kind, "LUCIDGC_ALERT=%s",
                           alert->kind);
            (void)snprintf(each->variables.class, sizeof each->variables.class, "LUCIDGC_CLASS=%s", class);
            (void)snprintf(each->variables.bytes, sizeof each->variables.bytes, "LUCIDGC_BYTES=%lu",
                           alert->bytes);
            each->is_waiting = true;
            return;
        }
    if (!alerts.has_warned_of_excess)
        agent_say("alert-command runs for at most %d alerts at a time; the others are in the recording only",
                  MOST_COMMANDS);
    alerts.has_warned_of_excess = true;
}

static void raise_alert(struct jfr_alert alert)
{
    char class[NAMES_READABLE_BYTES] = "";
    alert.time_ns = events_now_ns();
    if (recording_writer())
        jfr_add_alert(recording_writer(), &alert);
    if (alert.type)
        names_make_readable(alert.type, class);
    if (agent.options.alert_command[0])
        queue_command(&alert, class);
}

static bool has_just_passed(bool *is_over, uint64_t bytes, uint64_t threshold_bytes)
{
    bool was_over = *is_over;
    *is_over = threshold_bytes && bytes > threshold_bytes;
    return *is_over && !was_over;
}

static uint64_t percent_of_heap(unsigned percent)
{
    return jvm_collector.max_bytes / 100 * percent;
}

static void review_class(const struct census *census, const lgc_census_entry *entry)
{
    const struct agent_options *options = &agent.options;
    struct class_count *count = tally_count(
        census->tally, intern_find(&census->tally->classes, entry->name, strlen(entry->name), false));
    const char *kinds[] = {
        has_just_passed(&count->is_over_share, entry->bytes, percent_of_heap(options->alert_share)) ? "share"
                                                                                                    : NULL,
        has_just_passed(&count->is_over_size, entry->bytes, options->alert_size_bytes) ? "size" : NULL,
        options->alert_growth && entry->growing_censuses == options->alert_growth ? "growth" : NULL,
    };
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++)
        if (kinds[index])
            raise_alert((struct jfr_alert){0, census->record.totals.cycle_id, kinds[index], entry->name,
                                           entry->bytes, jvm_collector.max_bytes, entry->growing_censuses});
}

void alerts_review_census(const struct census *census)
{
    const struct census_record *record = &census->record;
    const struct census_facts *facts = &census->tally->facts;
    /* After a full collection this has been done, with the JVM's own figure. */
    if (facts->leaves_out_eden || !jvm_collector.names[COLLECTION_FULL])
        alerts_review_heap(facts->id, record->totals.bytes);
    for (const lgc_census_entry *entry = record->entries; entry < record->entries + record->count; entry++)
        if (!names_is_filler(entry->name) && strcmp(entry->name, NAME_OF_OTHERS) != 0)
            review_class(census, entry);
}

void alerts_review_heap(uint64_t id, uint64_t live_bytes)
{
    if (has_just_passed(&alerts.is_heap_over, live_bytes, percent_of_heap(agent.options.alert_heap)))
        raise_alert((struct jfr_alert){0, id, "heap", NULL, live_bytes, jvm_collector.max_bytes, 0});
}

void alerts_review_metaspace(uint64_t id, uint64_t used_bytes)
{
    if (has_just_passed(&alerts.is_metaspace_over, used_bytes, agent.options.alert_metaspace_bytes))
        raise_alert((struct jfr_alert){0, id, "metaspace", NULL, used_bytes,
                                       jvm_figures.metaspace.max_bytes ?: used_bytes, 0});
}

static void warn_of_failure(const char *what, int number)
{
    if (!alerts.has_warned_of_failure)
        agent_say("alert-command %s %d", what, number);
    alerts.has_warned_of_failure = true;
}

static void start(struct command *command)
{
    char process[32], file[PATH_MAX + sizeof "LUCIDGC_JFR="];
    (void)snprintf(process, sizeof process, "LUCIDGC_PID=%d", os_process_id());
    (void)snprintf(file, sizeof file, "LUCIDGC_JFR=%s", recording_file() ? recording_file()->path : "");
    char *variables[] = {
        command->variables.kind, command->variables.class, command->variables.bytes, process, file, NULL};
    /* So that the command finds its alert in the file. */
    recording_flush();
    command->is_waiting = false;
    int error = os_shell_start(agent.options.alert_command, variables, &command->id);
    if (error) {
        command->id = 0;
        warn_of_failure("cannot be started: error", error);
    }
}

static uint64_t tick(JNIEnv *jni)
{
    (void)jni;
    agent_lock();
    for (struct command *each = alerts.commands; each < alerts.commands + MOST_COMMANDS; each++) {
        int status = 0;
        if (each->id && os_shell_has_ended(each->id, &status))
            each->id = 0;
        if (status)
            warn_of_failure("has ended with status", status);
        if (each->is_waiting)
            start(each);
    }
    agent_unlock();
    return 0;
}

static void finish(JNIEnv *jni)
{
    agent_lock();
    cycles_record();
    agent_unlock();
    tick(jni);
}

const struct duty alerts_duty = {.tick = tick, .finish = finish};
