#include "cli/report/reported_run.h"

#include "cli/command.h"
#include "cli/reading/destination.h"
#include "cli/report/child.h"
#include "cli/report/harvest.h"
#include "cli/report/page.h"
#include "options/file_name.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct reported_run {
    const char *page_path;
    const struct options *options;
    char *folder;
    struct timespec start;
    int status;
};

/* Shared with the child, whose exit handlers run only if it fails to become the program. */
static bool *has_failed_to_start;

static void note_failure(void)
{
    *has_failed_to_start = true;
}

/* `work` may end its process with a message. False if it does. */
static bool do_apart(void (*work)(const struct reported_run *run), const struct reported_run *run)
{
    pid_t child = child_start(CHILD_WORKER);
    if (child == 0) {
        work(run);
        exit(EXIT_SUCCESS);
    }
    if (child < 0)
        complain("cannot start a process for the report: %s", strerror(errno));
    return child > 0 && child_attend(child) == 0;
}

/* Exiting takes the trial file away, so that the program does not find it in its folder. */
static void try_page(const struct reported_run *run)
{
    struct stat status;
    if (strcmp(run->page_path, "-") == 0 ||
        (stat(run->page_path, &status) == 0 && !S_ISREG(status.st_mode)) ||
        destination_open(run->page_path, "") == stdout)
        fail(STATUS_FAILED, "cannot write the report %s: it must be a regular file of its own",
             run->page_path);
}

/* With the folder resolved, since the file need not exist. The caller frees it. */
static char *full_name(const char *path)
{
    char *copy = formatted("%s", path);
    char *slash = strrchr(copy, '/');
    if (slash)
        slash[1] = '\0';
    char folder[PATH_MAX];
    char *name = formatted("%s/%s", realpath(slash ? copy : ".", folder) ?: copy, basename(path));
    free(copy);
    return name;
}

static void check_apart(const char *page_path, const struct options *options)
{
    const char *names[] = {options->jfr_path, options->dump_path,       options->pprof_path,
                           options->tgc_path, options->verbose_gc_path, options->log_path};
    char *page_name = full_name(page_path);
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        char *name = full_name(names[index]);
        if (names[index][0] && strcmp(name, page_name) == 0)
            fail(STATUS_USAGE, "two outputs have the name %s; give each a file of its own", page_path);
        free(name);
    }
    free(page_name);
}

static char *make_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && chosen[0] == '/' ? chosen : "/tmp";
    char *folder = formatted("%s/lucidgc-report-XXXXXX", parent);
    if (!mkdtemp(folder))
        fail(STATUS_FAILED, "cannot make a folder in %s: %s; set TMPDIR to another", parent, strerror(errno));
    return folder;
}

static void remove_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

static bool name_if_unnamed(char path[PATH_MAX], const char *folder, const char *name)
{
    return path[0] || file_name_in_folder(folder, name, path);
}

/* The other end of a pipe must see it close when the program closes it. */
static void release_streams(void)
{
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    if (nothing > STDERR_FILENO)
        close(nothing);
}

static void write_page(const struct reported_run *run)
{
    struct harvest harvest = harvest_gather(run->options, run->start);
    if (!harvest.recording)
        fail(STATUS_FAILED, "no report: no process started the collector; does the program use libgc?");
    char *ending = NULL;
    if (WIFSIGNALED(run->status))
        ending =
            formatted("The program was ended by signal %d (%s), so the report goes up to its last cycle.",
                      WTERMSIG(run->status), strsignal(WTERMSIG(run->status)));
    page_write(&(struct page_request){.page_path = run->page_path,
                                      .recording_path = harvest.recording,
                                      .dump_path = harvest.dump,
                                      .is_for_run = true,
                                      .notes = {ending, harvest.others}});
    if (harvest.others)
        complain("%s", harvest.others);
    complain("the report is in %s", run->page_path);
    free(ending);
    free(harvest.recording);
    free(harvest.dump);
    free(harvest.others);
}

void reported_run_begin(const char *page_path, struct options *options)
{
    struct reported_run run = {.page_path = page_path, .options = options};
    check_apart(page_path, options);
    child_hold_signals();
    if (!do_apart(try_page, &run))
        exit(STATUS_FAILED);
    has_failed_to_start = mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (has_failed_to_start == MAP_FAILED)
        fail(STATUS_FAILED, "out of memory");
    run.folder = make_folder();
    /* The clock that stamps files. */
    clock_gettime(CLOCK_REALTIME_COARSE, &run.start);
    errno = ENAMETOOLONG;
    pid_t child = name_if_unnamed(options->jfr_path, run.folder, "%p.jfr") &&
                          name_if_unnamed(options->dump_path, run.folder, "%p.heapsnapshot")
                      ? child_start(CHILD_PROGRAM)
                      : -1;
    if (child == 0) {
        free(run.folder);
        atexit(note_failure);
        return;
    }
    if (child < 0) {
        complain("cannot start the program: %s", strerror(errno));
        remove_folder(run.folder);
        exit(STATUS_FAILED);
    }
    release_streams();
    run.status = child_attend(child);
    if (!*has_failed_to_start)
        do_apart(write_page, &run);
    remove_folder(run.folder);
    child_end_like(run.status);
}
