#include "run.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SETTING_DEFAULT(name, initial) .name = (initial),
#define SETTING_ROW(name, initial) {#name, &settings.name},
#define TALLY_PRINT(name) printf(#name "=%" PRIu64 " ", (uint64_t)tallies.name);

struct settings settings = {FOR_EACH_SETTING(SETTING_DEFAULT)};
struct tallies tallies;

static void read_setting(char *argument)
{
    static const struct {
        const char *name;
        uint64_t *number;
    } rows[] = {FOR_EACH_SETTING(SETTING_ROW)};

    char *equals = strchr(argument, '=');
    REQUIRE(equals, "\"%s\" is not NAME=NUMBER", argument);
    *equals = '\0';
    for (char *hyphen; (hyphen = strchr(argument, '-'));)
        *hyphen = '_';
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (strcmp(rows[i].name, argument) == 0) {
            *rows[i].number = strtoull(equals + 1, NULL, 10);
            return;
        }
    }
    fault("there is no setting \"%s\"", argument);
}

void settings_read(int count, char **arguments)
{
    for (int i = 0; i < count; i++)
        read_setting(arguments[i]);
    settings.may_fail |= settings.min_failures > 0;
}

void tallies_print(void)
{
    FOR_EACH_TALLY(TALLY_PRINT)
    putchar('\n');
    fflush(stdout);
}

void fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "model fault, seed %" PRIu64 ": ", settings.seed);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(EXIT_FAILURE);
}

void *shadow_memory(uint64_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    REQUIRE(memory, "no memory for the shadow graph");
    return memory;
}
