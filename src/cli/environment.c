#include "cli/environment.h"

#include "cli/command.h"
#include "options/size.h"
#include "options/table.h"
#include "os/clock.h"
#include "os/run.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char options_variable[] = "LUCIDGC_OPTIONS";
static const char search_variable[] = "LD_LIBRARY_PATH";

void environment_set(const char *name, const char *value)
{
    if (setenv(name, value, true) != 0)
        fail(STATUS_FAILED, "cannot set %s: %s", name, strerror(errno));
}

void environment_read_options(struct options *options)
{
    const char *text = getenv(options_variable);
    struct options_error error;
    if (text && !options_parse(options, text, &error))
        fail(STATUS_USAGE, "in %s: %s", options_variable, error.message);
}

void environment_write_value(FILE *list, const char *value)
{
    if (!strpbrk(value, ",;'\" \t\n\v\f\r")) {
        fputs(value, list);
        return;
    }
    fputc('"', list);
    for (; *value; value++) {
        if (*value == '"')
            fputc('"', list);
        fputc(*value, list);
    }
    fputc('"', list);
}

static FILE *begin_entry(FILE *list, const struct option_declaration *option)
{
    fprintf(list, "%s%s=", ftell(list) > 0 ? "," : "", option->key);
    return list;
}

static void write_if_chosen(FILE *list, const struct option_declaration *option, const void *field)
{
    switch (option->kind) {
    case OPTION_CHOICE:
        if (*(const unsigned *)field)
            fputs(option_choice_name(choice_table, option, *(const unsigned *)field),
                  begin_entry(list, option));
        break;
    case OPTION_SIZE:
        if (*(const size_t *)field)
            fputs(size_name(*(const size_t *)field).text, begin_entry(list, option));
        break;
    case OPTION_DURATION:
        if (*(const uint64_t *)field)
            fprintf(begin_entry(list, option), "%lu.%06lums", *(const uint64_t *)field / NS_PER_MS,
                    *(const uint64_t *)field % NS_PER_MS);
        break;
    case OPTION_COUNT:
        if (*(const unsigned *)field)
            fprintf(begin_entry(list, option), "%u", *(const unsigned *)field);
        break;
    case OPTION_SWITCH:
        if (*(const bool *)field)
            fputs("on", begin_entry(list, option));
        break;
    case OPTION_OPTIONAL_SWITCH:
        if (*(const enum switch_choice *)field != SWITCH_DEFAULT)
            fputs(*(const enum switch_choice *)field == SWITCH_ON ? "on" : "off", begin_entry(list, option));
        break;
    case OPTION_FILE:
    case OPTION_TEXT:
        if (*(const char *)field)
            environment_write_value(begin_entry(list, option), field);
        break;
    }
}

void environment_write_options(const struct options *options)
{
    char *text = NULL;
    size_t length = 0;
    FILE *list = open_memstream(&text, &length);
    if (!list)
        fail(STATUS_FAILED, "out of memory");
    for (const struct option_declaration *option = option_table; option->key[0]; option++)
        write_if_chosen(list, option, (const char *)options + option->offset);
    if (fclose(list) != 0)
        fail(STATUS_FAILED, "out of memory");
    if (length > 0)
        environment_set(options_variable, text);
    else
        unsetenv(options_variable);
    free(text);
}

void environment_begin_run(bool may_join)
{
    if (may_join && getenv(OS_RUN_VARIABLE))
        return;
    char *run = formatted("%d-%lu", getpid(), os_read_clock_ns(CLOCK_REALTIME));
    environment_set(OS_RUN_VARIABLE, run);
    free(run);
}

void environment_prefer_folder(const char *folder)
{
    if (strpbrk(folder, ":;"))
        fail(STATUS_FAILED, "%s cannot name %s; move lucidgc to a path without colons and semicolons",
             search_variable, folder);
    /* An empty entry would make the loader search the current directory. */
    const char *others = getenv(search_variable);
    char *folders = others && *others ? formatted("%s:%s", folder, others) : formatted("%s", folder);
    environment_set(search_variable, folders);
    free(folders);
}
