#include "cli/live/commands.h"
#include "cli/live/figures.h"
#include "cli/live/page.h"
#include "cli/live/printable.h"
#include "cli/live/quantity.h"
#include "cli/live/waiting.h"
#include "cli/words.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Long enough for a writer that has lost its processor, and short enough for a list with a stopped one. */
#define COPY_PATIENCE_NS (250 * NS_PER_MS)
#define ROW_FORMAT "%7s %-8s %-7s %-10s %6s %6s %7s %9s %9s %-3s "

enum {
    /* Narrower than this, a command says too little, and wrapping the line is the lesser evil. */
    LEAST_COMMAND_COLUMNS = 20,
};

struct entry {
    pid_t id;
    char *user;
    char *command;
    struct live_figures figures;
};

static char *user_name(uid_t user)
{
    const struct passwd *account = getpwuid(user);
    return account ? printable_lines(account->pw_name, LOGIN_NAME_MAX) : formatted("%u", user);
}

static bool read_figures(const struct process *process, struct live_figures *figures)
{
    struct page page = {0};
    enum page_search result = page_open(&page, process);
    if (result == PAGE_NEWER)
        complain("process %d is left out: it runs a newer lucidgc than this command", process->id);
    if (result != PAGE_FOUND)
        return false;
    bool is_whole = page_read_figures(&page, figures, COPY_PATIENCE_NS);
    if (!is_whole)
        complain("process %d is left out: it is stopped in the middle of writing its figures", process->id);
    page_close(&page);
    return is_whole;
}

static bool read_entry(struct entry *entry, pid_t id)
{
    struct process process;
    if (!id || process_open(&process, id) != 0)
        return false;
    struct process_status status;
    bool is_listed = read_figures(&process, &entry->figures) && process_read_status(&process, &status);
    if (is_listed) {
        entry->id = id;
        entry->user = user_name(status.user);
        entry->command = process_command_line(&process);
    }
    process_close(&process);
    return is_listed;
}

/* As ps(1) does, a terminal gets one line for each process, and a pipe gets the whole command. */
static int command_bytes(const char *command, int used_columns)
{
    int length = (int)strlen(command);
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0)
        return length;
    int room = window.ws_col - used_columns;
    if (room < LEAST_COMMAND_COLUMNS)
        room = LEAST_COMMAND_COLUMNS;
    if (room >= length)
        return length;
    while ((command[room] & 0xC0) == 0x80)
        room--;
    return room;
}

static void print_row(const struct entry *entry)
{
    const struct live_figures *figures = &entry->figures;
    struct totals totals = figures_totals(figures);
    char *id = formatted("%d", entry->id);
    char *cycles = formatted("%" PRIu64, totals.cycles);
    int columns = printf(
        ROW_FORMAT, id, entry->user, figures->door, figures->policy,
        quantity_of_bytes(figures->heap.used_bytes).text, quantity_of_bytes(figures->heap.total_bytes).text,
        cycles, quantity_of_pause(totals.pause_ns).text, quantity_of_uptime(figures_uptime_ns(figures)).text,
        figures->is_recording ? "on" : "off");
    printf("%.*s\n", command_bytes(entry->command, columns), entry->command);
    free(cycles);
    free(id);
}

static struct json_object *entry_as_json(const struct entry *entry)
{
    struct json_object *object = figures_as_json(&entry->figures, entry->id);
    json_set(object, "user", json_text(entry->user));
    json_set(object, "command", json_text(entry->command));
    return object;
}

static int list_processes(char **arguments)
{
    const char *as_json = NULL;
    words_take_flags(&ps_command, arguments, (struct word_flag[]){{"--json", NULL, &as_json, NULL}, {0}});
    words_refuse_extra(&ps_command, arguments[0]);
    DIR *processes = opendir("/proc");
    if (!processes)
        fail(STATUS_FAILED, "cannot open /proc: %s", strerror(errno));

    struct json_object *list = as_json ? json_new_array() : NULL;
    if (!as_json)
        printf(ROW_FORMAT "COMMAND\n", "PID", "USER", "DOOR", "POLICY", "USED", "TOTAL", "CYCLES", "PAUSED",
               "UPTIME", "JFR");
    for (struct dirent *folder; (folder = readdir(processes));) {
        struct entry entry;
        if (!read_entry(&entry, process_id_read(folder->d_name)))
            continue;
        if (as_json)
            json_append(list, entry_as_json(&entry));
        else
            print_row(&entry);
        free(entry.user);
        free(entry.command);
    }
    closedir(processes);
    if (as_json) {
        json_print(stdout, list, JSON_INDENTED);
        putchar('\n');
    }
    return command_finish_output();
}

static void print_details(void)
{
    puts("  --json   An array with all the figures of each process\n\n"
         "You see your own processes, and root sees all. None of them is disturbed, so the figures\n"
         "are those that each wrote last.");
}

const struct command ps_command = {
    .name = "ps",
    .synopsis = "[--json]",
    .summary = "List the processes that run on lucidgc or have its agent",
    .print_details = print_details,
    .execute = list_processes,
};
