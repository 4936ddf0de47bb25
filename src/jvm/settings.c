#include "jvm/settings.h"

#include "jvm/agent.h"
#include "jvm/recording.h"
#include "options/file_name.h"
#include "options/refusal.h"
#include "os/agent/folder.h"
#include "os/output.h"
#include "os/thread.h"

#include <errno.h>
#include <stdlib.h>

static bool has_been_set;

static bool make_absolute(char name[PATH_MAX], const char *key, struct options_error *error)
{
    char folder[PATH_MAX], path[PATH_MAX];
    if (!name[0] || name[0] == '/')
        return true;
    if (strcmp(name, "-") == 0)
        return refuse(error, "%s cannot be standard error; give a name", key);
    if (!os_current_folder(folder))
        return refuse(error, "cannot find the current directory: %s; give the full path for %s",
                      strerrordesc_np(errno), key);
    if (!file_name_in_folder(folder, name, path))
        return refuse(error, "the full path for %s is too long; choose a shorter one", key);
    memcpy(name, path, PATH_MAX);
    return true;
}

static bool check_folder(const char *name, struct options_error *error)
{
    char path[PATH_MAX];
    if (!name[0] || strcmp(name, agent.options.incident_folder) == 0)
        return true;
    int fault = file_name_expand(name, (struct file_naming){.process_id = os_process_id()}, path)
                    ? os_folder_prepare(path)
                    : ENAMETOOLONG;
    return !fault || refuse(error, "cannot write incidents to %.300s: %s; choose another folder", name,
                            strerrordesc_np(fault));
}

bool settings_adopt(struct agent_options *options, struct options_error *error)
{
    if (!agent_options_check(options, error) || !make_absolute(options->jfr_path, "jfr", error) ||
        !make_absolute(options->incident_folder, "incidents", error) ||
        !check_folder(options->incident_folder, error))
        return false;
    size_t limit_bytes = agent_options_jfr_limit_bytes(options);
    agent_lock();
    bool is_good = true;
    if (!has_been_set || strcmp(options->jfr_path, agent.options.jfr_path) != 0 || !recording_file())
        is_good = recording_start(options->jfr_path, limit_bytes, error);
    else
        recording_set_limit(limit_bytes);
    if (is_good)
        agent.options = *options;
    has_been_set |= is_good;
    agent_unlock();
    return is_good;
}

bool settings_apply(const char *text, struct options_error *error)
{
    struct agent_options *options = malloc(sizeof *options);
    if (!options)
        return refuse(error, "out of memory");
    if (has_been_set)
        *options = agent.options;
    else
        agent_options_set_defaults(options);
    bool is_good = agent_options_parse(options, text, error) && settings_adopt(options, error);
    free(options);
    return is_good;
}
