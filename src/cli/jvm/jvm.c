#include "cli/jvm/jvm.h"

#include "cli/flag_help.h"
#include "cli/flags.h"
#include "cli/jvm/attach.h"
#include "cli/jvm/launch.h"
#include "cli/live/process.h"
#include "options/agent/options.h"

#include <stdio.h>
#include <stdlib.h>

static int run_with_agent(char **arguments)
{
    static const struct flag_rules rules = {&agent_option_family, "jvm", "--attach",
                                            "a process ID; \"jps\" lists the JVMs", true};
    struct flags flags = flags_split(&rules, arguments);
    if (flags.wants_help)
        return command_help(&jvm_command);
    struct settings *settings = settings_new();
    for (struct flag flag = {0}; flags_next(&flags, &flag);)
        settings_add(settings, flag.option, flag.value);
    if (!flags.own_value && !flags.rest[0])
        fail(STATUS_USAGE,
             "no program given; try \"lucidgc jvm -- java -jar app.jar\" or \"lucidgc jvm --attach PID\"");
    if (!flags.own_value)
        launch(settings, flags.rest);

    pid_t id = process_id_read(flags.own_value);
    if (!id)
        fail(STATUS_USAGE, "\"%s\" is not a process ID; \"jps\" lists the JVMs", flags.own_value);
    if (flags.rest[0])
        fail(STATUS_USAGE, "--attach takes no program, but \"%s\" follows the flags", flags.rest[0]);
    attach(settings, id);
    settings_free(settings);
    return command_finish_output();
}

static void print_details(void)
{
    flag_help_print_line("--attach PID", "load the agent into a running JVM, or set its options");
    flag_help_print_family(&agent_option_family);
    puts("\nA flag without a value is a switch, which also takes =on and =off. All switches start on.\n"
         "A repeated --include or --exclude adds to the list. %p in a FILE is the process ID.\n"
         "The program may be java, a tool of the JDK, or anything that starts JVMs, such as mvn:\n"
         "each of those then gets the agent through JAVA_TOOL_OPTIONS.\n"
         "See \"man lucidgc\" for more.");
}

const struct command jvm_command = {
    .name = "jvm",
    .synopsis = "[FLAGS] -- java [ARGUMENTS] | [FLAGS] --attach PID",
    .summary = "Record what fills the heap of a Java program, with the HotSpot agent",
    .print_details = print_details,
    .execute = run_with_agent,
};
