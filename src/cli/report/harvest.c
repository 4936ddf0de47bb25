#include "cli/report/harvest.h"

#include "cli/command.h"
#include "cli/reading/figures.h"
#include "cli/reading/quantities.h"
#include "cli/report/findings.h"
#include "formats/reading/jfr_reader.h"
#include "options/file_name.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* No process has this ID, so it marks where one stands in a name. */
    ANY_PROCESS = 2147483647,
    /* A process takes a further name each time it calls exec. */
    MOST_ALTERNATIVES = 16,
    /* Keeps the sentence readable. */
    MOST_OTHERS_NAMED = 5,
};

struct candidate {
    const char *path, *program;
    int64_t pid, heap_bytes, start_epoch_ns;
};

static bool is_fresh(const char *path, struct timespec start)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0 &&
           (status.st_mtim.tv_sec != start.tv_sec ? status.st_mtim.tv_sec > start.tv_sec
                                                  : status.st_mtim.tv_nsec >= start.tv_nsec);
}

static void add_matches(glob_t *found, const char *name, unsigned alternative)
{
    char path[PATH_MAX], pattern[2 * PATH_MAX];
    if (!file_name_expand(name, (struct file_naming){.process_id = ANY_PROCESS, .alternative = alternative},
                          path))
        return;
    struct quantity mark = fixed_point(ANY_PROCESS, 0);
    char *end = pattern;
    for (const char *rest = path; *rest;) {
        if (strncmp(rest, mark.text, strlen(mark.text)) == 0) {
            end = stpcpy(end, "[0-9]*");
            rest += strlen(mark.text);
            continue;
        }
        if (strchr("\\*?[", *rest))
            *end++ = '\\';
        *end++ = *rest++;
    }
    *end = '\0';
    glob(pattern, found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
}

/* One process that was killed as it began its file must not cost the others their report. */
static bool is_recording(const char *path)
{
    struct jfr_reader *reader = jfr_reader_open(path);
    struct jfr_chunk chunk;
    bool has_chunk = reader && jfr_next_chunk(reader, &chunk);
    if (reader)
        jfr_reader_close(reader);
    return has_chunk;
}

static struct candidate read_candidate(const char *path)
{
    struct figures *figures = figures_gather(path);
    struct candidate candidate = {path, figures->last_run.program ?: "a program", figures->last_run.pid,
                                  figures->peak_total_bytes > 0 ? figures->peak_total_bytes : 0,
                                  figures->start_epoch_ns};
    figures_free(figures);
    return candidate;
}

static int by_heap(const void *left, const void *right)
{
    const struct candidate *first = left, *second = right;
    return (first->heap_bytes < second->heap_bytes) - (first->heap_bytes > second->heap_bytes);
}

static char *dump_of(const struct options *options, const struct candidate *all, size_t count,
                     struct timespec start)
{
    /* A name without a process ID goes to the first process. */
    bool has_plain_name = true;
    for (size_t index = 1; index < count && !file_name_has_process(options->dump_path); index++)
        has_plain_name &= all[0].start_epoch_ns <= all[index].start_epoch_ns;
    for (unsigned alternative = MOST_ALTERNATIVES; alternative-- > (has_plain_name ? 0 : 1);) {
        char path[PATH_MAX];
        struct file_naming naming = {.process_id = (int)all[0].pid, .alternative = alternative};
        if (file_name_expand(options->dump_path, naming, path) && is_fresh(path, start))
            return formatted("%s", path);
    }
    return NULL;
}

static char *describe_others(const struct candidate *all, size_t count)
{
    char *text = formatted("Of %zu processes that recorded, this one had the largest heap. Left out:", count);
    for (size_t index = 1; index < count && index <= MOST_OTHERS_NAMED; index++) {
        char *longer = formatted("%s %s (process %" PRId64 ", %s)%s", text, spoken(all[index].program).text,
                                 all[index].pid, readable_size((double)all[index].heap_bytes).text,
                                 index + 1 == count           ? "."
                                 : index == MOST_OTHERS_NAMED ? " and smaller ones."
                                                              : ",");
        free(text);
        text = longer;
    }
    return text;
}

struct harvest harvest_gather(const struct options *options, struct timespec start)
{
    glob_t found = {0};
    add_matches(&found, options->jfr_path, 0);
    if (!file_name_has_process(options->jfr_path))
        add_matches(&found, options->jfr_path, 1);
    struct candidate *all = allocated(found.gl_pathc + 1, sizeof *all);
    size_t count = 0;
    for (size_t index = 0; index < found.gl_pathc; index++)
        if (is_fresh(found.gl_pathv[index], start) && is_recording(found.gl_pathv[index]))
            all[count++] = read_candidate(found.gl_pathv[index]);
    qsort(all, count, sizeof *all, by_heap);
    struct harvest harvest = {0};
    if (count > 0)
        harvest = (struct harvest){formatted("%s", all[0].path), dump_of(options, all, count, start),
                                   count > 1 ? describe_others(all, count) : NULL};
    free(all);
    globfree(&found);
    return harvest;
}
