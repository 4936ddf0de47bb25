#include "jvm/recording.h"

#include "jvm/hotspot/collector.h"
#include "options/file_name.h"
#include "options/refusal.h"
#include "os/run.h"
#include "os/thread.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Some dozens of censuses of a large program. */
#define MEMORY_LIMIT_BYTES (16 * MIB)
/* Beyond any census and sites, and within what a record's size can say. */
#define EXCERPT_LIMIT_BYTES (256 * MIB)

enum {
    TEXT_BYTES = 256,
};

struct recording {
    struct jfr_writer writer;
    struct os_file file;
};

static struct {
    struct recording *current;
    struct os_descriptor last_excerpt;
    bool is_described;
    struct description description;
    char jvm_name[TEXT_BYTES], jvm_version[TEXT_BYTES], program[TEXT_BYTES], why_not_walk[TEXT_BYTES];
} recordings;

static void add_jvm(struct jfr_writer *writer, uint64_t now_ns)
{
    bool walks = !recordings.why_not_walk[0];
    const char *texts[] = {recordings.jvm_name, recordings.jvm_version, walks ? "walk" : "jvmti",
                           walks ? NULL : recordings.why_not_walk};
    size_t start = jfr_begin_record(&writer->events, JFR_JVM);
    JFR_ADD(&writer->events, now_ns);
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++)
        jfr_add_text(&writer->events, texts[index], TEXT_BYTES);
    jfr_end_record(&writer->events, start);
}

static void describe(struct jfr_writer *writer, uint64_t now_ns)
{
    if (!recordings.is_described)
        return;
    jfr_add_description(writer, &recordings.description, now_ns);
    add_jvm(writer, now_ns);
}

static void release(struct recording *recording)
{
    jfr_writer_release(&recording->writer, true);
    os_file_close(&recording->file);
    free(recording);
}

/* JVMs that inherit the agent from one command, as under a build tool, leave each other's recordings alone.
 */
static int claim(struct recording *recording, const char *name, struct os_run *run)
{
    static const char variable[] = "JAVA_TOOL_OPTIONS";
    bool is_inherited = !recordings.is_described && strstr(getenv(variable) ?: "", "liblucidgc-jvm");
    if (is_inherited)
        *run = os_run_find(variable);
    int error = EBUSY;
    for (unsigned tried = 0; error == EBUSY && tried < MOST_NAMES_TRIED; tried++)
        error = file_name_expand(name, (struct file_naming){os_process_id(), 0, tried}, recording->file.path)
                    ? os_file_claim(&recording->file, OS_FILE_PATCHED, is_inherited ? run->label : NULL)
                    : ENAMETOOLONG;
    return error;
}

static int make(const char *name, size_t limit_bytes, struct recording **result)
{
    struct recording *recording = calloc(1, sizeof *recording);
    if (!recording)
        return ENOMEM;
    struct os_run run = {.label = "lucidgc"};
    recording->writer.has_java_names = true;
    recording->writer.file = (struct jfr_file){
        .file = &recording->file, .limit_bytes = limit_bytes, .origin_unix_ns = events_origin_unix_ns()};
    int error = name[0] ? claim(recording, name, &run)
                        : os_file_make_in_memory(&recording->file, "lucidgc-recording");
    error = error ?: jfr_file_open(&recording->writer.file, run.label);
    if (error)
        release(recording);
    else
        *result = recording;
    return error;
}

static bool is_being_written(const char *name)
{
    char path[PATH_MAX];
    return recordings.current && name[0] &&
           file_name_expand(name, (struct file_naming){.process_id = os_process_id()}, path) &&
           strcmp(path, recordings.current->file.path) == 0;
}

static size_t limit_for(const char *name, size_t limit_bytes)
{
    return name[0] ? limit_bytes : min_size(limit_bytes, MEMORY_LIMIT_BYTES);
}

void recording_set_limit(size_t limit_bytes)
{
    if (recordings.current)
        recordings.current->writer.file.limit_bytes = limit_for(recordings.current->file.path, limit_bytes);
}

bool recording_start(const char *name, size_t limit_bytes, struct options_error *error)
{
    if (is_being_written(name))
        recording_finish();
    struct recording *recording = NULL;
    int fault = make(name, limit_for(name, limit_bytes), &recording);
    if (fault && name[0])
        return refuse(error, "cannot write the jfr file %.300s: %s; choose another", name,
                      fault == ESPIPE ? "it must be a regular file" : strerrordesc_np(fault));
    recording_finish();
    recordings.current = recording;
    if (recording) {
        describe(&recording->writer, recording->writer.batch_start_ns = events_now_ns());
        recording_flush();
    }
    return true;
}

static bool complete(struct recording *recording)
{
    uint64_t now_ns = events_now_ns();
    jfr_writer_flush(&recording->writer, now_ns);
    return os_file_review(&recording->file) && recording->writer.file.tail &&
           jfr_file_finish(&recording->writer.file, now_ns) == 0;
}

void recording_finish(void)
{
    if (!recordings.current)
        return;
    complete(recordings.current);
    release(recordings.current);
    recordings.current = NULL;
}

/* The command's arguments may hold secrets, so only its first word is kept. */
void recording_introduce(const char *jvm_name, const char *jvm_version, const char *command)
{
    (void)snprintf(recordings.jvm_name, TEXT_BYTES, "%s", jvm_name);
    (void)snprintf(recordings.jvm_version, TEXT_BYTES, "%s", jvm_version);
    (void)snprintf(recordings.program, TEXT_BYTES, "%.*s", (int)strcspn(command, " "), command);
    collector_describe(&recordings.description);
    recordings.description.program = recordings.program[0] ? recordings.program : NULL;
    recordings.is_described = true;
    if (recordings.current)
        describe(&recordings.current->writer, events_now_ns());
    recording_flush();
}

void recording_note_method(const char *why_not_walk)
{
    if (strncmp(recordings.why_not_walk, why_not_walk ?: "", TEXT_BYTES - 1) == 0)
        return;
    (void)snprintf(recordings.why_not_walk, TEXT_BYTES, "%s", why_not_walk ?: "");
    if (recordings.current && recordings.is_described)
        add_jvm(&recordings.current->writer, events_now_ns());
}

const struct description *recording_description(void)
{
    return &recordings.description;
}

struct jfr_writer *recording_writer(void)
{
    return recordings.current ? &recordings.current->writer : NULL;
}

bool recording_flush(void)
{
    struct jfr_writer *writer = recording_writer();
    if (!writer || (!writer->events.count && !writer->events.has_failed))
        return false;
    uint64_t now_ns = events_now_ns();
    bool is_written = jfr_writer_flush(writer, now_ns);
    if (writer->file.needs_chunk)
        describe(writer, now_ns);
    return is_written;
}

const struct os_file *recording_file(void)
{
    return recordings.current && recordings.current->file.descriptor.is_open ? &recordings.current->file
                                                                             : NULL;
}

size_t recording_limit_bytes(void)
{
    return recordings.current ? recordings.current->writer.file.limit_bytes : 0;
}

struct jfr_writer *recording_begin_excerpt(uint64_t start_ns)
{
    struct recording *excerpt = NULL;
    os_descriptor_close(&recordings.last_excerpt);
    if (make("", EXCERPT_LIMIT_BYTES, &excerpt) != 0)
        return NULL;
    describe(&excerpt->writer, excerpt->writer.batch_start_ns = start_ns);
    return &excerpt->writer;
}

int recording_end_excerpt(struct jfr_writer *writer)
{
    struct recording *excerpt = (struct recording *)writer;
    if (complete(excerpt)) {
        recordings.last_excerpt = excerpt->file.descriptor;
        excerpt->file.descriptor.is_open = false;
    }
    release(excerpt);
    return recordings.last_excerpt.is_open ? recordings.last_excerpt.number : -1;
}
