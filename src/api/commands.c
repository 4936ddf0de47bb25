/* The commands of "lucidgc ctl". */
#include "api/census.h"
#include "api/control.h"
#include "api/dump.h"
#include "api/management.h"
#include "api/recorder.h"
#include "options/size.h"
#include "policy/ledger.h"
#include "policy/sizing.h"

#include <stdio.h>
#include <string.h>

static bool collect(struct live_command *command)
{
    lgc_error error;
    if (!management_collect_now(CAUSE_EXPLICIT, "lucidgc ctl", &error))
        return live_command_reply(command, false, "%s", error.message);
    const struct cycle_record *cycle = &ledger.global.last;
    return live_command_reply(command, true, "cycle %lu: used %zuK -> %zuK, heap %zuK, pause %lu.%03lu ms",
                              cycle->id, cycle->before.used_bytes / KIB, cycle->after.used_bytes / KIB,
                              cycle->after.capacity_bytes / KIB, cycle->total_pause_ns / NS_PER_MS,
                              cycle->total_pause_ns % NS_PER_MS / 1000);
}

static bool set_softmx(struct live_command *command)
{
    lgc_error error;
    if (!lgc_set_softmx(command->number, &error))
        return live_command_reply(command, false, "%s", error.message);
    if (!sizing_rules.soft_max_bytes)
        return live_command_reply(command, true, "softmx is off");
    return live_command_reply(command, true, "softmx is %s, and the heap has %zuK",
                              size_name(sizing_rules.soft_max_bytes).text,
                              heap_summary().capacity_bytes / KIB);
}

static bool list_settings(struct live_command *command)
{
    lgc_config config;
    management_describe_config(&config);
    size_t used = 0;
    for (size_t index = 0; lgc_setting_key(index) && used < sizeof command->reply; index++) {
        lgc_setting setting;
        memcpy(&setting, (const char *)&config + index * sizeof setting, sizeof setting);
        char number[sizeof "18446744073709551615"];
        (void)snprintf(number, sizeof number, "%lu", setting.number);
        if (setting.state != LGC_SETTING_ABSENT)
            used += (size_t)snprintf(command->reply + used, sizeof command->reply - used, "%s=%s\n",
                                     lgc_setting_key(index), setting.text ?: number);
    }
    return true;
}

static bool start_jfr(struct live_command *command)
{
    if (outputs_path(LGC_OUTPUT_JFR))
        return live_command_reply(command, false, "it is already recording to %s; stop that first",
                                  outputs_path(LGC_OUTPUT_JFR));
    size_t limit_bytes = command->number;
    if (limit_bytes && limit_bytes < SMALLEST_JFR_BYTES)
        return live_command_reply(command, false, "the size limit must be at least %s",
                                  size_name(SMALLEST_JFR_BYTES).text);
    /* The client can still write to the page. */
    char *name = os_map(PATH_MAX);
    if (!name)
        return live_command_reply(command, false, "out of memory");
    memcpy(name, command->text, PATH_MAX - 1);
    lgc_error error;
    bool has_started =
        recorder_start(&(struct output_orders){{[LGC_OUTPUT_JFR] = name}, limit_bytes, true}, &error);
    os_unmap(name, PATH_MAX);
    return has_started ? live_command_reply(command, true, "recording to %s",
                                            outputs_path(LGC_OUTPUT_JFR) ?: "a lost file")
                       : live_command_reply(command, false, "%s", error.message);
}

static bool stop_jfr(struct live_command *command)
{
    if (!outputs_has(LGC_OUTPUT_JFR))
        return live_command_reply(command, false, "it is not recording");
    live_command_reply(command, true, "finished %s",
                       outputs_path(LGC_OUTPUT_JFR) ?: "recording; there is no file");
    recorder_stop_file(LGC_OUTPUT_JFR);
    return true;
}

struct dump_names {
    char given[PATH_MAX];
    char written[PATH_MAX];
};

static bool dump(struct live_command *command)
{
    struct dump_names *names = os_map(sizeof *names);
    if (!names)
        return live_command_reply(command, false, "out of memory");
    memcpy(names->given, command->text, PATH_MAX - 1);
    lgc_error error;
    bool is_written = dump_write(names->given, names->written, &error);
    live_command_reply(command, is_written, "%s%s", is_written ? "wrote " : "",
                       is_written ? names->written : error.message);
    os_unmap(names, sizeof *names);
    return is_written;
}

static bool set_census(struct live_command *command)
{
    lgc_set_census(command->number != 0);
    return live_command_reply(command, true, "the census is %s", engine.options.census ? "on" : "off");
}

static bool take_census(struct live_command *command)
{
    lgc_error error;
    unsigned flags = command->number & LGC_CENSUS_REFERENCES;
    if (!census_take(flags, "lucidgc ctl", &error))
        return live_command_reply(command, false, "%s", error.message);
    int descriptor = census_write_snapshot(flags);
    return descriptor < 0
               ? live_command_reply(command, false, "there is no memory or descriptor for the result")
               : live_command_reply(command, true, "%d holds the census of cycle %lu", descriptor,
                                    collector.last_cycle_id);
}

bool command_run(struct live_command *command)
{
    collector_refresh();
    switch (command->code) {
    case LIVE_COLLECT:
        return collect(command);
    case LIVE_SET_SOFTMX:
        return set_softmx(command);
    case LIVE_CONFIG:
        return list_settings(command);
    case LIVE_START_JFR:
        return start_jfr(command);
    case LIVE_STOP_JFR:
        return stop_jfr(command);
    case LIVE_DUMP:
        return dump(command);
    case LIVE_SET_CENSUS:
        return set_census(command);
    case LIVE_TAKE_CENSUS:
        return take_census(command);
    default:
        return live_command_reply(command, false, "lucidgc %s does not know this command", LUCIDGC_VERSION);
    }
}
