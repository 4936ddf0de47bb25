/* Steps that do to the process what programs do, with no thought for the recorder. */
#include "door.h"
#include "steps.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    /* The recorder keeps its descriptors away from the low numbers, but below this. */
    DESCRIPTOR_LIMIT = 4096
};

static void *read_line(void *data)
{
    for (int character = 0; character != '\n' && character != EOF;)
        character = getchar();
    return data;
}

static void wait_for_test(char **arguments)
{
    (void)arguments;
    say("waiting");
    door_block(read_line, NULL);
}

/* FOLDER */
static void change_folder(char **arguments)
{
    if (chdir(arguments[0]) != 0)
        fail(arguments[0]);
}

/* COMMAND */
static void run_command(char **arguments)
{
    if (system(arguments[0]) != 0)
        fail(arguments[0]);
}

/* COMMAND */
static void become_command(char **arguments)
{
    execl("/bin/sh", "sh", "-c", arguments[0], NULL);
    fail(arguments[0]);
}

static void close_descriptors(char **arguments)
{
    (void)arguments;
    for (int descriptor = STDERR_FILENO + 1; descriptor < DESCRIPTOR_LIMIT; descriptor++)
        close(descriptor);
}

/* FILE: every open descriptor but the standard ones now leads to it. */
static void reuse_descriptors(char **arguments)
{
    int own = open(arguments[0], O_RDWR);
    if (own < 0)
        fail(arguments[0]);
    for (int descriptor = STDERR_FILENO + 1; descriptor < DESCRIPTOR_LIMIT; descriptor++)
        if (fcntl(descriptor, F_GETFD) >= 0)
            dup2(own, descriptor);
}

/* BYTES, or 0 for no limit. SIGXFSZ stays fatal. */
static void limit_files(char **arguments)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = number(arguments[0]) ?: limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}

static void die(char **arguments)
{
    (void)arguments;
    raise(SIGKILL);
}

const struct step process_steps[] = {
    {"wait", 0, wait_for_test},
    {"chdir", 1, change_folder},
    {"system", 1, run_command},
    {"exec", 1, become_command},
    {"close-descriptors", 0, close_descriptors},
    {"reuse-descriptors", 1, reuse_descriptors},
    {"limit-files", 1, limit_files},
    {"die", 0, die},
    {0},
};
