#include "cli/jvm/launch.h"

#include "cli/command.h"
#include "cli/environment.h"
#include "cli/library.h"
#include "cli/program.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char tool_options_variable[] = "JAVA_TOOL_OPTIONS";

enum launcher {
    LAUNCHER_JAVA,
    LAUNCHER_TOOL, /* javac, jshell and the like, which hand what follows -J to their JVM */
    LAUNCHER_OTHER,
};

static bool is_named_java(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strcmp(slash ? slash + 1 : path, "java") == 0;
}

static enum launcher launcher_of(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return LAUNCHER_OTHER;
    if (is_named_java(path) || is_named_java(real))
        return LAUNCHER_JAVA;
    /* jlink puts an application's scripts beside the tools. */
    char *interpreter = program_interpreter(real);
    char *modules = formatted("%s/../lib/modules", dirname(real));
    char *machines = formatted("%s/../lib/jvm.cfg", real);
    bool is_tool = !interpreter && access(modules, F_OK) == 0 && access(machines, F_OK) == 0;
    free(machines);
    free(modules);
    free(interpreter);
    return is_tool ? LAUNCHER_TOOL : LAUNCHER_OTHER;
}

static char *agent_argument(const struct settings *settings)
{
    char *library = library_locate_agent();
    if (strchr(library, '='))
        fail(STATUS_FAILED, "-agentpath cannot name %s; move lucidgc to a path without \"=\"", library);
    char *list = settings_list(settings);
    char *argument = formatted("-agentpath:%s%s%s", library, list[0] ? "=" : "", list);
    free(list);
    free(library);
    return argument;
}

/* In the variable, HotSpot knows both quotes and no escapes, and joins pieces that touch. */
static char *quoted_for_variable(const char *argument)
{
    static const char apostrophe[] = "'\"'\"'";
    if (!strpbrk(argument, "'\" \t\n\v\f\r"))
        return formatted("%s", argument);
    char *quoted = allocated(strlen(argument) + 1, sizeof apostrophe);
    char *end = stpcpy(quoted, "'");
    for (; *argument; argument++)
        end = stpcpy(end, *argument == '\'' ? apostrophe : (char[]){*argument, '\0'});
    *end = '\'';
    return quoted;
}

/* Last, so that these options win if the variable already loads the agent. */
static void add_to_variable(const char *argument)
{
    const char *others = getenv(tool_options_variable) ?: "";
    char *quoted = quoted_for_variable(argument);
    char *value = formatted("%s%s%s", others, others[0] ? " " : "", quoted);
    environment_set(tool_options_variable, value);
    free(value);
    free(quoted);
}

static char **with_first_argument(char **program, char *argument)
{
    size_t count = 1;
    while (program[count])
        count++;
    char **longer = (char **)allocated(count + 2, sizeof *longer);
    longer[0] = program[0];
    longer[1] = argument;
    for (size_t index = 1; index < count; index++)
        longer[index + 1] = program[index];
    return longer;
}

void launch(struct settings *settings, char **program)
{
    settings_check(settings);
    char *argument = agent_argument(settings);
    char *path = program_find(program[0]);
    if (!path)
        fail(STATUS_NOT_FOUND, "%s: command not found", program[0]);
    settings_check_files(settings);
    enum launcher launcher = launcher_of(path);
    if (launcher == LAUNCHER_OTHER)
        add_to_variable(argument);
    else
        program =
            with_first_argument(program, formatted("%s%s", launcher == LAUNCHER_TOOL ? "-J" : "", argument));
    free(argument);
    program_become(path, program);
}
