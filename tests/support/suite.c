#include "support/suite.h"

#include "support/library.h"
#include "support/process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Turns a deadlock into the failure of one test. No test comes near it. */
enum {
    WATCHDOG_SECONDS = 60
};

static struct suite_entry *entries;
static struct suite_entry **entries_end = &entries;
static size_t entry_count;

void suite_add(struct suite_entry *entry)
{
    *entries_end = entry;
    entries_end = &entry->next;
    entry_count++;
}

_Noreturn static void become(const char *name, const char *environment, int output)
{
    char *settings = strdup(environment);
    for (char *setting = strtok(settings, " "); setting; setting = strtok(NULL, " "))
        putenv(setting);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(WATCHDOG_SECONDS);
    execl("/proc/self/exe", "test", "--here", name, (char *)NULL);
    _exit(EXIT_FAILURE);
}

/* A policy that is given to a whole suite may say at its start that this kernel cannot help. */
static const char *without_fallback_notice(const char *output)
{
    const char *options = getenv("LUCIDGC_OPTIONS");
    const char *notice = strstr(output, " falls back to full marking: ");
    const char *line_end = strchr(output, '\n');
    return options && strstr(options, "policy=") && notice && notice < line_end ? line_end + 1 : output;
}

static struct outcome spawn(const char *name, const char *environment)
{
    int output = memfd_create("output", MFD_CLOEXEC);
    assert_true(output >= 0);
    pid_t child = fork();
    if (child == 0)
        become(name, environment, output);
    int status = wait_for(child);
    struct outcome outcome = {
        .exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .pid = child,
        .output = without_fallback_notice(read_descriptor(output)),
    };
    close(output);
    return outcome;
}

static const char *require_success(struct outcome outcome)
{
    if (outcome.exit_status != 0) {
        fprintf(stderr, "%s\n", outcome.output);
        fail_msg("exit status %d, signal %d", outcome.exit_status, outcome.signal);
    }
    return outcome.output;
}

struct outcome run_scenario(void (*scenario)(void), const char *environment)
{
    for (const struct suite_entry *entry = entries; entry; entry = entry->next)
        if (entry->body == scenario)
            return spawn(entry->name, environment);
    abort();
}

const char *output_of(void (*scenario)(void), const char *environment)
{
    return require_success(run_scenario(scenario, environment));
}

static void run_in_new_process(void **state)
{
    const struct suite_entry *entry = *state;
    require_success(spawn(entry->name, entry->environment));
}

static int run_here(const char *name)
{
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    require_tested_library();
    for (const struct suite_entry *entry = entries; entry; entry = entry->next) {
        if (strcmp(entry->name, name) == 0) {
            if (entry->prepare)
                entry->prepare();
            entry->body();
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "no test is named %s\n", name);
    return EXIT_FAILURE;
}

static bool is_selected(const struct suite_entry *entry, const char *topic)
{
    if (!topic || strcmp(entry->name, topic) == 0)
        return true;
    const char *file = basename(entry->file);
    return strncmp(file, topic, strlen(topic)) == 0 && strcmp(file + strlen(topic), ".c") == 0;
}

static int run_topic(const char *topic)
{
    struct CMUnitTest tests[entry_count];
    size_t count = 0;
    for (struct suite_entry *entry = entries; entry; entry = entry->next)
        if (entry->is_test && is_selected(entry, topic))
            tests[count++] = (struct CMUnitTest){entry->name, run_in_new_process, NULL, NULL, entry};
    if (count == 0) {
        fputs("no test matches\n", stderr);
        return EXIT_FAILURE;
    }
    return _cmocka_run_group_tests(topic ? topic : "all", tests, count, NULL, NULL) ? EXIT_FAILURE
                                                                                    : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--here") == 0)
        return run_here(argv[2]);
    return run_topic(argc > 1 ? argv[1] : NULL);
}
