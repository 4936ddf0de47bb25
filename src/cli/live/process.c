#include "cli/live/process.h"

#include "cli/command.h"
#include "cli/live/printable.h"
#include "options/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    /* Enough to tell one program from another; a command line may have megabytes. */
    COMMAND_LINE_BYTES = 4096,
};

pid_t process_id_read(const char *text)
{
    char *end = NULL;
    long id = strtol(text, &end, 10);
    return character_is_digit(*text) && !*end && id <= INT_MAX ? (pid_t)id : 0;
}

int process_open(struct process *process, pid_t id)
{
    char *path = formatted("/proc/%d", id);
    *process = (struct process){.id = id, .folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    int error = process->folder < 0 ? errno : 0;
    free(path);
    /* The mount option hidepid makes other users' processes seem absent. */
    return error == ENOENT && getpgid(id) >= 0 ? EACCES : error;
}

void process_close(struct process *process)
{
    close(process->folder);
    process->folder = -1;
}

FILE *process_stream_of(int descriptor)
{
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    if (descriptor >= 0 && !stream)
        fail(STATUS_FAILED, "out of memory");
    return stream;
}

static const char *value_of(const char *line, const char *key)
{
    size_t length = strlen(key);
    return strncmp(line, key, length) == 0 && line[length] == ':' ? line + length + 2 : NULL;
}

bool process_read_status(const struct process *process, struct process_status *status)
{
    *status = (struct process_status){0};
    FILE *stream = process_stream_of(openat(process->folder, "status", O_RDONLY | O_CLOEXEC));
    /* A lack of descriptors says nothing about the process. */
    if (!stream)
        return errno != ESRCH && errno != ENOENT;
    unsigned long threads = 0;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;) {
        const char *state = value_of(line, "State");
        if (state) {
            status->is_stopped = *state == 'T' || *state == 't';
            status->main_thread_has_ended = *state == 'Z' || *state == 'X';
        }
        if (value_of(line, "Tgid") || value_of(line, "NStgid"))
            status->inner_id = strtoull(strrchr(line, '\t'), NULL, 10);
        if (value_of(line, "Uid"))
            status->user = (uid_t)strtoul(value_of(line, "Uid"), NULL, 10);
        if (value_of(line, "SigCgt"))
            status->caught_signals = strtoull(value_of(line, "SigCgt"), NULL, 16);
        if (value_of(line, "Threads"))
            threads = strtoul(value_of(line, "Threads"), NULL, 10);
    }
    free(line);
    fclose(stream);
    return threads > (status->main_thread_has_ended ? 1 : 0);
}

bool process_has_ended(const struct process *process)
{
    struct process_status status;
    return !process_read_status(process, &status);
}

static pid_t other_thread(const struct process *process)
{
    int descriptor = openat(process->folder, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *threads = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!threads)
        return process->id;
    pid_t other = 0;
    for (struct dirent *entry; (!other || other == process->id) && (entry = readdir(threads));)
        other = process_id_read(entry->d_name);
    closedir(threads);
    return other;
}

int process_open_entry(const struct process *process, const char *name, int flags)
{
    struct process_status status;
    if (!process_read_status(process, &status) || !status.main_thread_has_ended)
        return openat(process->folder, name, flags | O_CLOEXEC);
    char path[NAME_MAX];
    (void)snprintf(path, sizeof path, "task/%d/%s", other_thread(process), name);
    return openat(process->folder, path, flags | O_CLOEXEC);
}

static bool sees_the_same(const struct process *process, const char *entry, const char *own_path)
{
    struct stat theirs;
    struct stat ours;
    int hold = process_open_entry(process, entry, O_PATH);
    if (hold < 0)
        return true;
    bool differs = fstat(hold, &theirs) == 0 && stat(own_path, &ours) == 0 &&
                   (theirs.st_dev != ours.st_dev || theirs.st_ino != ours.st_ino);
    close(hold);
    return !differs;
}

bool process_shares_our_files(const struct process *process)
{
    return sees_the_same(process, "ns/mnt", "/proc/self/ns/mnt") && sees_the_same(process, "root", "/");
}

char *process_command_line(const struct process *process)
{
    char line[COMMAND_LINE_BYTES];
    size_t length = 0;
    FILE *stream = process_stream_of(process_open_entry(process, "cmdline", O_RDONLY));
    if (stream) {
        length = fread(line, 1, sizeof line, stream);
        fclose(stream);
    }
    while (length > 0 && line[length - 1] == '\0')
        length--;
    for (size_t index = 0; index < length; index++)
        if (line[index] == '\0' || character_is_space(line[index]))
            line[index] = ' ';
    return printable_lines(line, length);
}

bool process_maps_file(const struct process *process, dev_t device, ino_t inode)
{
    FILE *stream = process_stream_of(process_open_entry(process, "maps", O_RDONLY));
    if (!stream)
        return false;
    char *identity = formatted(" %02x:%02x %lu ", major(device), minor(device), inode);
    bool is_mapped = false;
    char *line = NULL;
    for (size_t capacity = 0; !is_mapped && getline(&line, &capacity, stream) > 0;)
        is_mapped = strstr(line, identity) != NULL;
    free(line);
    free(identity);
    fclose(stream);
    return is_mapped;
}
