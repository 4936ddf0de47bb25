#include "jvm/incident/archive.h"

#include "formats/ustar.h"
#include "jvm/census/triggers.h"
#include "jvm/cycles.h"
#include "jvm/excerpt.h"
#include "jvm/hotspot/flag_list.h"
#include "jvm/incident/folder.h"
#include "jvm/incident/texts.h"
#include "jvm/incident/threads.h"
#include "jvm/live.h"
#include "jvm/recording.h"
#include "jvm/resources.h"
#include "jvm/sites/sites.h"
#include "options/refusal.h"
#include "options/size.h"
#include "os/agent/folder.h"
#include "os/private_file.h"

#include <errno.h>
#include <stdlib.h>

#define CUT_NOTICE "\n[The rest is left out, to stay within disk-limit.]\n"

enum text_member {
    TEXT_INCIDENT,
    TEXT_CENSUS,
    TEXT_THREADS,
    TEXT_FLAGS,
    TEXT_SYSTEM,
    TEXTS,
};

enum {
    PIECE_BYTES = 256 * KIB,
    /* Of disk-limit. The recording and its copy leave a third for all the texts. */
    TEXT_SHARE = 16,
};

struct archive {
    const struct incident *incident;
    const char *path;
    struct bytes texts[TEXTS];
    int recording; /* a descriptor */
    uint64_t recording_bytes;
    struct os_private_file file;
    char piece[PIECE_BYTES];
};

static void add_incident_event(struct jfr_writer *writer, const struct archive *archive)
{
    const struct incident *incident = archive->incident;
    size_t start = jfr_begin_record(&writer->events, JFR_INCIDENT);
    JFR_ADD(&writer->events, incident->time_ns);
    jfr_add_text(&writer->events, incident_kind_name(incident->kind), SIZE_MAX);
    jfr_add_text(&writer->events, incident->detail[0] ? incident->detail : NULL, SIZE_MAX);
    jfr_add_text(&writer->events, archive->path, SIZE_MAX);
    jfr_end_record(&writer->events, start);
}

static uint64_t member_bytes(uint64_t content_bytes)
{
    return USTAR_BLOCK_BYTES + content_bytes + ustar_padding_bytes(content_bytes);
}

static uint64_t whole_bytes(const struct archive *archive)
{
    uint64_t bytes = member_bytes(archive->recording_bytes) + USTAR_END_BYTES;
    for (enum text_member text = 0; text < TEXTS; text++)
        bytes += member_bytes(archive->texts[text].count);
    return bytes;
}

/* What the recording may come to take is not for archives. */
static uint64_t room_bytes(void)
{
    const struct os_file *file = recording_file();
    return excess(agent.options.disk_limit_bytes,
                  file && file->path[0] ? max_size(file->bytes, recording_limit_bytes()) : 0);
}

static bool choose_whole_recording(struct archive *archive)
{
    if (!recording_writer())
        return false;
    add_incident_event(recording_writer(), archive);
    if (!recording_flush())
        return false;
    archive->recording = recording_file()->descriptor.number;
    archive->recording_bytes = recording_file()->bytes;
    return archive->recording_bytes <= USTAR_MOST_BYTES && whole_bytes(archive) <= room_bytes();
}

static bool choose_excerpt(struct archive *archive)
{
    struct jfr_writer *writer = excerpt_begin();
    if (!writer)
        return false;
    add_incident_event(writer, archive);
    archive->recording = recording_end_excerpt(writer);
    return archive->recording >= 0 && os_size_of_open_file(archive->recording, &archive->recording_bytes);
}

static int add_header(struct archive *archive, const char *name, uint64_t bytes)
{
    struct ustar_header header =
        ustar_header_for(name, bytes, texts_unix_seconds(archive->incident->time_ns));
    return os_private_append(&archive->file, &header, sizeof header);
}

static int add_zeros(struct archive *archive, size_t bytes)
{
    static const char zeros[USTAR_END_BYTES];
    return os_private_append(&archive->file, zeros, bytes);
}

static int add_members(struct archive *archive)
{
    static const char names[TEXTS][sizeof "incident.txt"] = {"incident.txt", "census.txt", "threads.txt",
                                                             "flags.txt", "system.txt"};
    int error = add_header(archive, ARCHIVE_RECORDING_NAME, archive->recording_bytes);
    error = error
                ?: os_private_append_file(&archive->file, archive->recording, archive->recording_bytes,
                                          archive->piece, PIECE_BYTES);
    for (enum text_member text = 0; text < TEXTS; text++) {
        const struct bytes *content = &archive->texts[text];
        error = error ?: add_zeros(archive, ustar_padding_bytes(archive->file.bytes));
        error = error ?: add_header(archive, names[text], content->count);
        error = error ?: os_private_append(&archive->file, content->memory.data, content->count);
    }
    error = error ?: add_zeros(archive, ustar_padding_bytes(archive->file.bytes));
    return error ?: add_zeros(archive, USTAR_END_BYTES);
}

static void cut(struct bytes *text, size_t most_bytes)
{
    if (text->count <= most_bytes)
        return;
    for (text->count = most_bytes - sizeof CUT_NOTICE; text->count && *bytes_at(text, text->count) != '\n';)
        text->count--;
    bytes_print(text, CUT_NOTICE);
}

/* With the agent's lock, so that the recording stays as it is. */
static bool store(struct archive *archive, struct options_error *error)
{
    for (enum text_member text = 0; text < TEXTS; text++)
        cut(&archive->texts[text], agent.options.disk_limit_bytes / TEXT_SHARE);
    cycles_record();
    if (!choose_whole_recording(archive) && !choose_excerpt(archive))
        return refuse(error, "there is no memory or descriptor for it");
    if (whole_bytes(archive) > room_bytes())
        return refuse(error, "it would take %lu KB, which does not fit in disk-limit %s; raise that",
                      whole_bytes(archive) / KIB, size_name(agent.options.disk_limit_bytes).text);
    int fault = os_private_begin(&archive->file, archive->path);
    if (!fault)
        folder_shrink(archive->path, room_bytes() - whole_bytes(archive));
    fault = fault ?: add_members(archive) ?: os_private_publish(&archive->file);
    os_private_close(&archive->file);
    return !fault || refuse(error, "cannot write %.300s: %s; the option incidents names another folder",
                            archive->path, strerrordesc_np(fault));
}

/* The threads come first, since they move on. */
static const char *gather(JNIEnv *jni, struct archive *archive)
{
    struct bytes *texts = archive->texts;
    if (incident_is_out_of_memory(archive->incident->kind) ||
        !threads_ask_for_dump(jni, &texts[TEXT_THREADS]))
        threads_describe_all(jni, &texts[TEXT_THREADS]);
    resources_record_now();
    texts_describe_system(&texts[TEXT_SYSTEM]);
    texts_describe_incident(archive->incident, &texts[TEXT_INCIDENT]);
    flag_list_describe(&texts[TEXT_FLAGS]);
    const char *refusal = triggers_take_census(jni, TRIGGER_INCIDENT, true);
    sites_record_live(jni);
    return refusal;
}

bool archive_write(JNIEnv *jni, const struct incident *incident, char path[PATH_MAX],
                   struct options_error *error)
{
    struct archive *archive = calloc(1, sizeof *archive);
    if (!archive)
        return refuse(error, "there is no memory for it");
    archive->incident = incident;
    archive->path = path;
    const char *refusal = gather(jni, archive);
    agent_lock();
    jvm_figures.incidents++;
    texts_describe_census(refusal, &archive->texts[TEXT_CENSUS]);
    bool is_written =
        folder_choose_path(incident, path)
            ? store(archive, error)
            : refuse(error, "its folder is gone, or has too long a name; the option incidents names another");
    agent_unlock();
    for (enum text_member text = 0; text < TEXTS; text++)
        bytes_free(&archive->texts[text]);
    free(archive);
    return is_written;
}

void archive_write_and_say(JNIEnv *jni, const struct incident *incident)
{
    char path[PATH_MAX];
    struct options_error error;
    if (archive_write(jni, incident, path, &error))
        agent_say("%s; wrote %s", incident->detail, path);
    else
        agent_say("%s; there is no archive: %s", incident->detail, error.message);
}
