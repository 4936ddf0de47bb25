#include "cli/census/types_view.h"
#include "cli/jvm/settings.h"
#include "cli/live/census.h"
#include "cli/live/commands.h"
#include "cli/live/delivery.h"
#include "cli/live/figures.h"
#include "cli/live/quantity.h"
#include "cli/live/waiting.h"
#include "cli/words.h"
#include "options/file_name.h"
#include "options/size.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ACTIONS                                                                                              \
    "gc, softmx SIZE, config, census, dump FILE, jfr start FILE or jfr stop, and for a JVM incident, set "   \
    "KEY=VALUE, on or off"

static bool is_word(const char *word, const char *name)
{
    return word && text_is_name(text_of(word), name);
}

static uint64_t read_size(const char *what, const char *text)
{
    size_t bytes = 0;
    if (is_word(text, "off") || is_word(text, "none"))
        return 0;
    enum size_reading reading = size_read(text_of(text), &bytes);
    if (reading != SIZE_VALID)
        fail(STATUS_USAGE, "%s \"%s\" is %s; try 512m, 2g or off", what, text,
             reading == SIZE_TOO_LARGE ? "too large" : "not a size");
    return bytes;
}

static struct request softmx_request(char **words)
{
    if (!words[0])
        fail(STATUS_USAGE, "softmx needs a size; try 512m, 2g or off");
    /* Without quotes, "1.5 GB" arrives as two words. */
    bool has_unit = words[1] && size_is_unit(text_of(words[1]));
    words_refuse_extra(&ctl_command, words[1 + has_unit]);
    char *size = has_unit ? formatted("%s %s", words[0], words[1]) : formatted("%s", words[0]);
    struct request request = {.code = LIVE_SET_SOFTMX, .number = read_size("softmx", size)};
    free(size);
    return request;
}

static const char *read_path(char **words, const char *action, const char *example)
{
    static char path[PATH_MAX];
    if (!words[0] || !*words[0] || strcmp(words[0], "-") == 0)
        fail(STATUS_USAGE, "%s needs the name of a file; try \"%s %s\"", action, action, example);
    words_refuse_extra(&ctl_command, words[1]);
    char folder[PATH_MAX] = "";
    if (words[0][0] != '/' && !getcwd(folder, sizeof folder))
        fail(STATUS_FAILED, "cannot find the current directory: %s; give the file's full path",
             strerror(errno));
    if (!file_name_in_folder(folder, words[0], path))
        fail(STATUS_USAGE, "the file's full path is too long; choose a shorter one");
    return path;
}

static struct request jfr_start_request(char **words, const char *max_size)
{
    const char *path = read_path(words, "jfr start", "app.jfr");
    return (struct request){LIVE_START_JFR, max_size ? read_size("--max-size", max_size) : 0, path};
}

static struct request census_request(char **words)
{
    if (!words[0])
        return (struct request){.code = LIVE_TAKE_CENSUS};
    if (!is_word(words[0], "on") && !is_word(words[0], "off"))
        fail(STATUS_USAGE, "census takes \"on\", \"off\" or nothing, not \"%s\"", words[0]);
    words_refuse_extra(&ctl_command, words[1]);
    return (struct request){.code = LIVE_SET_CENSUS, .number = is_word(words[0], "on")};
}

static struct request options_request(struct settings *settings)
{
    static char list[PATH_MAX];
    settings_write_for_page(settings, list);
    settings_free(settings);
    return (struct request){.code = LIVE_SET_OPTIONS, .text = list};
}

static struct request set_request(char **words)
{
    if (!words[0])
        fail(STATUS_USAGE, "set needs an option; try \"set census-interval=10m\"");
    struct settings *settings = settings_new();
    for (; *words; words++)
        settings_add_word(settings, *words);
    return options_request(settings);
}

static struct request switch_request(char **names, bool is_on)
{
    struct settings *settings = settings_new();
    if (!names[0])
        settings_add_switch(settings, "agent", is_on);
    for (; *names; names++)
        settings_add_switch(settings, *names, is_on);
    return options_request(settings);
}

static struct request plain_request(enum live_command_code code, char **words)
{
    words_refuse_extra(&ctl_command, words[0]);
    return (struct request){.code = code};
}

static struct request read_request(char **words, const char *max_size)
{
    if (!words[0])
        fail(STATUS_USAGE, "nothing to tell the process; try " ACTIONS);
    if (is_word(words[0], "jfr") && is_word(words[1], "start"))
        return jfr_start_request(words + 2, max_size);
    if (max_size)
        fail(STATUS_USAGE, "--max-size goes only with \"jfr start FILE\"");
    if (is_word(words[0], "gc"))
        return plain_request(LIVE_COLLECT, words + 1);
    if (is_word(words[0], "census"))
        return census_request(words + 1);
    if (is_word(words[0], "dump"))
        return (struct request){.code = LIVE_DUMP, .text = read_path(words + 1, "dump", "app.heapsnapshot")};
    if (is_word(words[0], "softmx"))
        return softmx_request(words + 1);
    if (is_word(words[0], "config"))
        return plain_request(LIVE_CONFIG, words + 1);
    if (is_word(words[0], "incident"))
        return plain_request(LIVE_INCIDENT, words + 1);
    if (is_word(words[0], "set"))
        return set_request(words + 1);
    if (is_word(words[0], "on") || is_word(words[0], "off"))
        return switch_request(words + 1, is_word(words[0], "on"));
    if (!is_word(words[0], "jfr"))
        fail(STATUS_USAGE, "\"%s\" is not something that a process can be told; try " ACTIONS, words[0]);
    if (!is_word(words[1], "stop"))
        fail(STATUS_USAGE, "jfr takes \"start FILE\" or \"stop\"");
    return plain_request(LIVE_STOP_JFR, words + 2);
}

static void explain_foreign_path(const struct watch *watch, const char *name, const struct delivery *delivery)
{
    const struct process *process = &watch->process;
    char expected[PATH_MAX];
    struct file_naming naming = {.process_id = (int)watch->page.shared->figures.process_id};
    if (process_shares_our_files(process) || !file_name_expand(name, naming, expected))
        return;
    /* The reply ends with the file's name, which is another if that one was taken. */
    const char *chosen = delivery->outcome == DELIVERY_DONE ? strchr(delivery->reply, '/') : NULL;
    const char *path = chosen ? chosen : expected;
    complain("process %d has its own view of the files; from here, while it runs, its %s is /proc/%d/root%s",
             process->id, path, process->id, path);
}

static void print_reply(const struct watch *watch, const struct delivery *delivery)
{
    size_t length = strlen(delivery->reply);
    if (length > 0 && delivery->reply[length - 1] == '\n')
        delivery->reply[length - 1] = '\0';
    if (delivery->outcome == DELIVERY_DONE)
        puts(delivery->reply);
    else
        complain("process %d refuses: %s", watch->process.id, delivery->reply);
    command_finish_output();
}

static void explain_queued(const struct watch *watch, const struct request *request)
{
    static const char *const reasons[] = {
        [DELAY_STOPPED] = "is stopped, and will run it after it is continued",
        [DELAY_BUSY] = "is busy, and will run it on its control thread as soon as it can",
        [DELAY_IDLE] = ("is not allocating, and will run it at its next allocation; control=thread "
                        "would serve it at once"),
    };
    complain("the command is queued: process %d %s", watch->process.id, reasons[delivery_delay(watch)]);
    if (request->code == LIVE_CONFIG)
        complain("to see the reply, wait longer: try --wait 60");
}

static int show_census(struct watch *watch, bool counts_references, uint64_t patience_ns)
{
    struct recording *recording = census_take(watch, counts_references, patience_ns);
    struct types *types = types_listen(recording);
    recording_read(recording);
    census_require_whole(watch, types->census_count);
    types_print(types, view_read(NULL, NULL, NULL));
    types_free(types);
    return command_finish_output();
}

static int control(char **arguments)
{
    const char *wait = NULL;
    const char *max_size = NULL;
    const char *references = NULL;
    const struct word_flag flags[] = {
        {"--wait", "10", &wait, NULL},
        {"--max-size", "100m", &max_size, NULL},
        {"--references", NULL, &references, NULL},
        {0},
    };
    words_take_flags(&ctl_command, arguments, flags);
    uint64_t patience_ns = words_duration_ns("--wait", wait, DEFAULT_PATIENCE_NS);
    pid_t id = watch_read_process_id(arguments[0]);
    struct request request = read_request(arguments + 1, max_size);
    if (references && request.code != LIVE_TAKE_CENSUS)
        fail(STATUS_USAGE, "--references goes only with \"census\"");
    struct watch watch;
    watch_begin(&watch, id);
    if ((request.code == LIVE_SET_OPTIONS || request.code == LIVE_INCIDENT) &&
        !figures_are_of_jvm(&watch.page.shared->figures))
        fail(STATUS_FAILED,
             "\"%s\" is for a JVM with lucidgc's agent, and process %d runs on lucidgc's own collector",
             arguments[1], id);
    if (request.code == LIVE_TAKE_CENSUS)
        return show_census(&watch, references != NULL, patience_ns);

    struct delivery delivery = deliver(&watch, &request, patience_ns);
    if (delivery.outcome == DELIVERY_QUEUED)
        explain_queued(&watch, &request);
    else
        print_reply(&watch, &delivery);
    if (request.text && request.code != LIVE_SET_OPTIONS)
        explain_foreign_path(&watch, request.text, &delivery);
    if (request.code == LIVE_INCIDENT && delivery.outcome == DELIVERY_DONE)
        explain_foreign_path(&watch, "", &delivery);
    free(delivery.reply);
    return delivery.outcome == DELIVERY_REFUSED ? STATUS_FAILED : EXIT_SUCCESS;
}

static void print_details(void)
{
    puts("  gc               Collect the whole heap\n"
         "  census           Collect, and show the types that fill the heap\n"
         "  census on|off    Whether every global collection takes a census\n"
         "  dump FILE        Write a heap snapshot for \"lucidgc why\" or Chrome's DevTools\n"
         "  softmx SIZE      Set the soft maximum: 512m, 2GiB; 0 or off removes it\n"
         "  config           Print the settings in force\n"
         "  jfr start FILE   Start a flight recording; the process itself opens the file\n"
         "  jfr stop         End the recording\n\n"
         "For a JVM with the agent, which takes all of those but dump and softmx:\n"
         "  incident         Write an incident archive now\n"
         "  set KEY=VALUE... Change options; \"lucidgc jvm --help\" lists them\n"
         "  on|off [WHAT...] Turn switches such as sites or on-oom, or else the whole agent\n\n"
         "  --max-size SIZE  With jfr start: keep only the newest part of the recording\n"
         "  --references     With census: also count the references between types\n"
         "  --wait SECONDS   How long the process has to take the command; 1.5 by default\n\n"
         "A process takes commands when it allocates, or at once if it was started with control=thread\n"
         "or is a JVM. One that it has not taken in time stays queued, and the exit status is 0;\n"
         "only a census is withdrawn.");
}

const struct command ctl_command = {
    .name = "ctl",
    .synopsis = "PID gc | census [on|off] | dump FILE | softmx SIZE | config | jfr start FILE | jfr stop | "
                "incident | set KEY=VALUE... | on|off [WHAT...]",
    .summary = "Make a process collect, count, dump, resize or record",
    .print_details = print_details,
    .execute = control,
};
