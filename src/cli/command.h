/* What every subcommand shares: its declaration, the exit statuses and the form of a message. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

/* The last three are those of env(1) and the shells, so that they stand apart from a program's own. */
enum exit_status {
    STATUS_USAGE = 2,
    STATUS_FAILED = 125,
    STATUS_CANNOT_EXECUTE = 126,
    STATUS_NOT_FOUND = 127,
};

struct command {
    const char *name;
    const char *synopsis;
    const char *summary; /* one line of the overview: at most 68 characters */
    void (*print_details)(void);
    /* `arguments` follow the command's name and end with NULL. Returns the exit status. */
    int (*execute)(char **arguments);
};

/* Prints the help to standard output and returns the exit status. */
int command_help(const struct command *command);
/* The exit status of a command whose work was to print. */
int command_finish_output(void);

/* Each writes one line to standard error. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void fail(enum exit_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A new string for the caller to free. Ends the process when memory has run out. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *formatted_from_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));
/* As calloc and reallocarray, and likewise. */
void *allocated(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
void *resized(void *block, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
