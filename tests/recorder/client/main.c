#include "door.h"
#include "steps.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}

void fail(const char *reason)
{
    fprintf(stderr, "client: %s\n", reason);
    _exit(EXIT_FAILURE);
}

size_t number(const char *text)
{
    return strtoull(text, NULL, 10);
}

int choice(const char *word, const char *const *words)
{
    for (int index = 0; words[index]; index++)
        if (strcmp(word, words[index]) == 0)
            return index;
    fail(word);
}

uint64_t own_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static const struct step *find_step(const char *name)
{
    const struct step *tables[] = {heap_steps, thread_steps, report_steps, recording_steps, process_steps};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        for (const struct step *step = tables[i]; step->name; step++)
            if (strcmp(step->name, name) == 0)
                return step;
    fail(name);
}

/* A child runs the steps between "fork" and "join", while its parent waits. Returns where to go on. */
static char **fork_at(char **words)
{
    pid_t child = fork();
    if (!child) {
        say("child\tpid=%d", getpid());
        return words + 1;
    }
    int status;
    if (waitpid(child, &status, 0) != child || status)
        fail("the child failed");
    while (strcmp(*words, "join") != 0)
        words++;
    return words + 1;
}

int main(int count, char **words)
{
    char **end = words + count;
    door_start();
    say("started\tpid=%d", getpid());
    for (words++; words < end && strcmp(*words, "join") != 0;) {
        if (strcmp(*words, "fork") == 0) {
            words = fork_at(words);
            continue;
        }
        const struct step *step = find_step(*words++);
        if (end - words < step->argument_count)
            fail(step->name);
        step->run(words);
        words += step->argument_count;
    }
    return EXIT_SUCCESS;
}
