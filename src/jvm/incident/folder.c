#include "jvm/incident/folder.h"

#include "jvm/agent.h"
#include "jvm/incident/texts.h"
#include "options/file_name.h"
#include "os/agent/folder.h"
#include "os/output.h"
#include "os/thread.h"

#include <stdio.h>

#define PREFIX "lucidgc-incident-"

static bool find_folder(char folder[PATH_MAX])
{
    if (agent.options.incident_folder[0]) {
        if (!file_name_expand(agent.options.incident_folder,
                              (struct file_naming){.process_id = os_process_id()}, folder))
            return false;
        /* It may have been tidied away. */
        os_folder_prepare(folder);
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
    } while (os_name_is_taken(path));
    return true;
}

static void say_deleted(const char *path)
{
    agent_say("deleted %s, to stay within disk-limit", path);
}

/* One that has been renamed is the user's. The names are in the order of their times. */
void folder_shrink(const char *path, uint64_t room_bytes)
{
    os_folder_shrink(path, PREFIX "????????T??????Z-[0-9]*-*[a-z].tar", room_bytes, say_deleted);
}
