#include "os/agent/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FIRST_SIGNAL_STATUS = 128
};

static size_t length_of(char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

static int spawn(const char *command, char *const *environment, pid_t *id)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)
        ?: posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO)
        ?: posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1)
        ?: posix_spawn(id, "/bin/sh", &actions, &attributes, (char *[]){"sh", "-c", (char *)command, NULL}, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* A shell takes the last of two values. */
int os_shell_start(const char *command, char *const *variables, pid_t *id)
{
    char **inherited = environ;
    size_t inherited_count = length_of(inherited), count = length_of(variables);
    char **environment = calloc(inherited_count + count + 1, sizeof *environment);
    if (!environment)
        return ENOMEM;
    if (inherited_count)
        memcpy(environment, inherited, inherited_count * sizeof *environment);
    memcpy(environment + inherited_count, variables, count * sizeof *environment);
    int error = spawn(command, environment, id);
    free(environment);
    return error;
}

bool os_shell_has_ended(pid_t id, int *status)
{
    int result = 0;
    if (waitpid(id, &result, WNOHANG) == 0)
        return false;
    *status = WIFSIGNALED(result) ? FIRST_SIGNAL_STATUS + WTERMSIG(result) : WEXITSTATUS(result);
    return true;
}
