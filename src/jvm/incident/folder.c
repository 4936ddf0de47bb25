#include "jvm/incident/folder.h"

#include "jvm/agent.h"
#include "jvm/incident/texts.h"
#include "options/file_name.h"
#include "os/output.h"
#include "os/thread.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "lucidgc-incident-"

static bool find_folder(char folder[PATH_MAX])
{
    if (agent.options.incident_folder[0]) {
        if (!file_name_expand(agent.options.incident_folder,
                              (struct file_naming){.process_id = os_process_id()}, folder))
            return false;
        /* It may have been tidied away. */
        mkdir(folder, S_IRWXU);
        return true;
    }
    if (!agent.options.jfr_path[0])
        return os_current_folder(folder);
    if (!file_name_expand(agent.options.jfr_path, (struct file_naming){.process_id = os_process_id()},
                          folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

/* Within one second the numbers only rise, even if an archive has been deleted, so that names keep the order.
 */
bool folder_choose_path(const struct incident *incident, char path[PATH_MAX])
{
    static uint64_t last_second;
    static unsigned number;
    char folder[PATH_MAX], serial[16] = "";
    if (!find_folder(folder))
        return false;
    uint64_t second = texts_unix_seconds(incident->time_ns);
    number = second == last_second ? number : 0;
    last_second = second;
    do {
        if (++number > 1)
            (void)snprintf(serial, sizeof serial, ".%u", number);
        if (snprintf(path, PATH_MAX, "%s/" PREFIX "%s-%d%s-%s.tar", strcmp(folder, "/") ? folder : "",
                     texts_name_time(incident->time_ns, true).text, os_process_id(), serial,
                     incident_kind_name(incident->kind)) >= PATH_MAX)
            return false;
    } while (lstat(path, &(struct stat){0}) == 0);
    return true;
}

/* One that has been renamed is the user's. */
static int is_named_as_ours(const struct dirent *entry)
{
    return fnmatch(PREFIX "????????T??????Z-[0-9]*-*[a-z].tar", entry->d_name, 0) == 0;
}

/* By their times. */
static int by_name(const struct dirent **first, const struct dirent **second)
{
    return strverscmp((*first)->d_name, (*second)->d_name);
}

void folder_shrink(const char *path, uint64_t room_bytes)
{
    char other[PATH_MAX];
    size_t folder_bytes = (size_t)(strrchr(path, '/') + 1 - path);
    *(char *)mempcpy(other, path, folder_bytes) = '\0';
    struct dirent **entries = NULL;
    uint64_t total_bytes = 0;
    for (int index = scandir(other, &entries, is_named_as_ours, by_name); index > 0; free(entries[index])) {
        struct stat status;
        size_t room = PATH_MAX - folder_bytes;
        if ((size_t)snprintf(other + folder_bytes, room, "%s", entries[--index]->d_name) >= room ||
            lstat(other, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
            continue;
        total_bytes += (uint64_t)status.st_size;
        if (total_bytes > room_bytes && unlink(other) == 0)
            agent_say("deleted %s, to stay within disk-limit", other);
    }
    free(entries);
}
