#include "cli/command.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int command_help(const struct command *command)
{
    printf("Usage: lucidgc %s %s\n\n%s.\n\n", command->name, command->synopsis, command->summary);
    command->print_details();
    return command_finish_output();
}

int command_finish_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(STATUS_FAILED, "cannot write to standard output: %s", strerror(errno));
    return EXIT_SUCCESS;
}

static void print_message(const char *format, va_list arguments)
{
    fputs("lucidgc: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void fail(enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit(status);
}

char *formatted_from_list(const char *format, va_list arguments)
{
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0)
        fail(STATUS_FAILED, "out of memory");
    return text;
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_from_list(format, arguments);
    va_end(arguments);
    return text;
}

void *allocated(size_t count, size_t item_bytes)
{
    void *block = calloc(count, item_bytes);
    if (!block)
        fail(STATUS_FAILED, "out of memory");
    return block;
}

void *resized(void *block, size_t count, size_t item_bytes)
{
    block = reallocarray(block, count, item_bytes);
    if (!block)
        fail(STATUS_FAILED, "out of memory");
    return block;
}
