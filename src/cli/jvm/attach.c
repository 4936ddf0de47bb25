#include "cli/jvm/attach.h"

#include "cli/command.h"
#include "cli/jvm/channel.h"
#include "cli/jvm/hotspot.h"
#include "cli/jvm/identity.h"
#include "cli/library.h"
#include "cli/live/delivery.h"
#include "cli/live/figures.h"
#include "cli/live/waiting.h"
#include "options/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the launcher's start to its loading of the JVM, on a busy machine. */
#define LAUNCHER_PATIENCE_NS (2 * NS_PER_S)
#define RETRY_AFTER_NS (10 * NS_PER_MS)

static void open_process(struct watch *watch, pid_t id)
{
    *watch = (struct watch){.last_search = PAGE_FORBIDDEN};
    int error = process_open(&watch->process, id);
    if (error == ENOENT || error == ESRCH)
        fail(STATUS_FAILED, "there is no process %d; \"jps\" lists the JVMs", id);
    if (error || (!watch_follow(watch) && watch->last_search != PAGE_ABSENT))
        fail(STATUS_FAILED, "%s", watch_trouble(watch));
}

static void set_options(struct watch *watch, const struct settings *settings)
{
    pid_t id = watch->process.id;
    char list[PATH_MAX];
    settings_write_for_page(settings, list);
    if (!list[0]) {
        printf("process %d already has the agent\n", id);
        return;
    }
    struct delivery delivery =
        deliver(watch, &(struct request){.code = LIVE_SET_OPTIONS, .text = list}, DEFAULT_PATIENCE_NS);
    if (delivery.outcome == DELIVERY_REFUSED)
        fail(STATUS_FAILED, "process %d refuses: %s", id, delivery.reply);
    printf("process %d already has the agent, which %s\n", id,
           delivery.outcome == DELIVERY_DONE ? "has taken the options"
                                             : "will take the options as soon as it can");
    free(delivery.reply);
}

static void require_hotspot(const struct process *process)
{
    for (uint64_t deadline_ns = os_now_ns() + LAUNCHER_PATIENCE_NS; !hotspot_is_loaded(process);
         sleep_for(RETRY_AFTER_NS))
        if (!hotspot_is_expected(process) || os_now_ns() >= deadline_ns)
            fail(STATUS_FAILED, "process %d is not a HotSpot JVM; \"jps\" lists those", process->id);
}

static void require_visible(const struct process *process, const char *library)
{
    int hold = hotspot_open_path(process, library, O_PATH);
    if (hold < 0)
        fail(STATUS_FAILED,
             "process %d has its own view of the files, without %s; copy or mount the library there, at "
             "/proc/%d/root%s",
             process->id, library, process->id, library);
    close(hold);
}

static void require_lengths(const char *library, const char *list)
{
    if (strlen(library) > CHANNEL_ARGUMENT_BYTES)
        fail(STATUS_FAILED, "a JVM takes %d bytes for the agent's path; move lucidgc to a shorter one",
             CHANNEL_ARGUMENT_BYTES);
    if (strlen(list) > CHANNEL_ARGUMENT_BYTES)
        fail(STATUS_USAGE,
             "the options take %zu bytes, and a JVM takes %d on attaching; attach with fewer, and give the "
             "rest to \"lucidgc ctl PID set\"",
             strlen(list), CHANNEL_ARGUMENT_BYTES);
}

/* The agent would refuse them too, but where only the JVM's operator reads it. */
static void check_files(const struct process *process, struct settings *settings)
{
    if (!process_shares_our_files(process))
        return;
    identity_borrow(process);
    settings_check_files(settings);
    identity_give_back();
}

/* A status on a line of its own, and then the agent's result or the JVM's excuse. From JDK 21 on the status
 * is 0 even if nothing was loaded. */
static void judge_reply(pid_t id, char *reply)
{
    static const char result_label[] = "return code: ";
    const char *result = strstr(reply, result_label);
    if (result && strtol(result + strlen(result_label), NULL, 10) == 0)
        return;
    if (result)
        fail(STATUS_FAILED,
             "the agent did not start in process %d, which runs on; the reason is on that process's standard "
             "error",
             id);
    if (strstr(reply, "EnableDynamicAgentLoading"))
        fail(STATUS_FAILED,
             "process %d runs with -XX:-EnableDynamicAgentLoading; start it with \"lucidgc jvm -- java ...\"",
             id);
    if (!reply[0])
        fail(STATUS_FAILED, "process %d has hung up without a reply", id);
    char *excuse = reply + strcspn(reply, "\n");
    for (char *next = excuse; (next = strchr(next, '\n'));)
        *next = ' ';
    struct text words = text_trimmed(text_of(excuse));
    if (text_length(words) == 0)
        words = text_trimmed(text_of(reply));
    fail(STATUS_FAILED, "process %d did not load the agent: %.*s", id, (int)text_length(words), words.start);
}

static void load_agent(const struct process *process, struct settings *settings)
{
    static const char is_absolute[] = "true";
    settings_check(settings);
    char *library = library_locate_agent();
    char *list = settings_list(settings);
    require_lengths(library, list);
    require_hotspot(process);
    require_visible(process, library);
    check_files(process, settings);
    char *reply =
        channel_ask(process, channel_open(process), "load", (const char *[]){library, is_absolute, list});
    judge_reply(process->id, reply);
    printf("process %d has the agent now; try \"lucidgc ctl %d census\"\n", process->id, process->id);
    free(reply);
    free(list);
    free(library);
}

void attach(struct settings *settings, pid_t id)
{
    struct watch watch;
    open_process(&watch, id);
    if (watch.page.shared && figures_are_of_jvm(&watch.page.shared->figures))
        set_options(&watch, settings);
    else
        load_agent(&watch.process, settings);
    if (settings_name_files(settings) && !process_shares_our_files(&watch.process))
        complain("process %d has its own view of the files; from here, while it runs, they are under "
                 "/proc/%d/root",
                 id, id);
}
