#include "jvm/commands.h"

#include "jvm/census/census.h"
#include "jvm/census/triggers.h"
#include "jvm/excerpt.h"
#include "jvm/incident/archive.h"
#include "jvm/java.h"
#include "jvm/pauses.h"
#include "jvm/recording.h"
#include "jvm/service.h"
#include "jvm/settings.h"
#include "jvm/sites/sites.h"
#include "jvm/walk/method.h"
#include "options/size.h"
#include "os/clock.h"

#include <stdio.h>

/* The client can still write to the page, so its text is copied. */
static struct {
    char text[PATH_MAX];
    struct agent_options options;
} copy;

static bool collect(struct live_command *command)
{
    uint64_t id_before = pauses_last().id;
    java_collect();
    struct collection last = pauses_last();
    if (last.id == id_before)
        return live_command_reply(command, true,
                                  "the JVM has been asked to collect, and has told of no collection");
    uint64_t pause_ns = last.end_ns - last.start_ns;
    return live_command_reply(command, true, "cycle %lu: used %zuK -> %zuK, heap %zuK, pause %lu.%03lu ms",
                              last.id, last.before.heap.used_bytes / KIB, last.after.heap.used_bytes / KIB,
                              last.after.heap.capacity_bytes / KIB, pause_ns / NS_PER_MS,
                              pause_ns % NS_PER_MS / NS_PER_US);
}

static bool list_settings(struct live_command *command)
{
    const char *why_not_walk = method_why_not_walk();
    size_t used = (size_t)snprintf(
        command->reply, sizeof command->reply, "policy=%s\nmax-heap=%zu\nmethod=%s%s\n", jvm_collector.family,
        jvm_collector.max_bytes, why_not_walk ? "jvmti, because " : "walk", why_not_walk ?: "");
    agent_options_list(&agent.options, command->reply + used, sizeof command->reply - used);
    return true;
}

static bool adopt(JNIEnv *jni, struct live_command *command)
{
    struct options_error error;
    if (!settings_adopt(&copy.options, &error))
        return live_command_reply(command, false, "%s", error.message);
    service_review(jni);
    return true;
}

/* Replies with the format and the path, if there is one. */
static bool reply_with_file(struct live_command *command, bool is_done, const char *lead, const char *tail)
{
    agent_lock();
    const struct os_file *file = recording_file();
    bool has_path = file && file->path[0];
    if (has_path)
        live_command_reply(command, is_done, "%s %s%s", lead, file->path, tail);
    agent_unlock();
    return has_path;
}

static bool start_jfr(JNIEnv *jni, struct live_command *command)
{
    if (reply_with_file(command, false, "it is already recording to", "; stop that first"))
        return false;
    copy.options.jfr_max_bytes = command->number ?: copy.options.jfr_max_bytes;
    if (copy.options.jfr_max_bytes && copy.options.jfr_max_bytes < SMALLEST_JFR_BYTES)
        return live_command_reply(command, false, "the size limit must be at least %s",
                                  size_name(SMALLEST_JFR_BYTES).text);
    memcpy(copy.options.jfr_path, copy.text, PATH_MAX);
    return adopt(jni, command) && (reply_with_file(command, true, "recording to", "") ||
                                   live_command_reply(command, false, "the file is lost"));
}

static bool stop_jfr(JNIEnv *jni, struct live_command *command)
{
    if (!reply_with_file(command, true, "finished", ""))
        return live_command_reply(command, false, "it is not recording");
    copy.options.jfr_path[0] = '\0';
    return adopt(jni, command);
}

static bool set_census(JNIEnv *jni, struct live_command *command)
{
    copy.options.census = command->number != 0;
    return adopt(jni, command) &&
           live_command_reply(command, true, "the census is %s", agent.options.census ? "on" : "off");
}

static bool set_options(JNIEnv *jni, struct live_command *command)
{
    struct options_error error;
    if (!agent_options_parse(&copy.options, copy.text, &error))
        return live_command_reply(command, false, "%s", error.message);
    return adopt(jni, command) && live_command_reply(command, true, "set %s", copy.text);
}

static int write_excerpt(void)
{
    agent_lock();
    struct jfr_writer *writer = excerpt_begin();
    int descriptor = writer ? recording_end_excerpt(writer) : -1;
    agent_unlock();
    return descriptor;
}

static bool take_census(JNIEnv *jni, struct live_command *command)
{
    const char *refusal = triggers_take_census(jni, TRIGGER_REQUEST, command->number & LGC_CENSUS_REFERENCES);
    if (refusal)
        return live_command_reply(command, false, "%s", refusal);
    sites_record_live(jni);
    int descriptor = write_excerpt();
    return descriptor < 0
               ? live_command_reply(command, false, "there is no memory or descriptor for the result")
               : live_command_reply(command, true, "%d holds the census of cycle %lu", descriptor,
                                    census_last_id());
}

static bool write_archive(JNIEnv *jni, struct live_command *command)
{
    struct options_error error;
    return archive_write(jni, &(struct incident){.kind = INCIDENT_REQUEST, .time_ns = events_now_ns()},
                         copy.text, &error)
               ? live_command_reply(command, true, "wrote %s", copy.text)
               : live_command_reply(command, false, "%s", error.message);
}

bool commands_run(JNIEnv *jni, struct live_command *command)
{
    uint32_t code = command->code;
    memcpy(copy.text, command->text, PATH_MAX - 1);
    copy.options = agent.options;
    if (!agent.options.agent && (code == LIVE_COLLECT || code == LIVE_TAKE_CENSUS || code == LIVE_INCIDENT))
        return live_command_reply(command, false, "the agent is off; \"lucidgc ctl PID on\" turns it on");
    switch (code) {
    case LIVE_COLLECT:
        return collect(command);
    case LIVE_CONFIG:
        return list_settings(command);
    case LIVE_START_JFR:
        return start_jfr(jni, command);
    case LIVE_STOP_JFR:
        return stop_jfr(jni, command);
    case LIVE_SET_CENSUS:
        return set_census(jni, command);
    case LIVE_TAKE_CENSUS:
        return take_census(jni, command);
    case LIVE_SET_OPTIONS:
        return set_options(jni, command);
    case LIVE_INCIDENT:
        return write_archive(jni, command);
    case LIVE_SET_SOFTMX:
        return live_command_reply(command, false,
                                  "it is a JVM; try \"jcmd PID VM.set_flag SoftMaxHeapSize BYTES\"");
    case LIVE_DUMP:
        return live_command_reply(
            command, false, "it is a JVM; try \"census --references\", or \"jcmd PID GC.heap_dump FILE\"");
    default:
        return live_command_reply(command, false, "lucidgc %s does not know this command", LUCIDGC_VERSION);
    }
}
