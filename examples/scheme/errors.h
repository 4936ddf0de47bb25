/* Every error ends the program, with one line on standard error and the status 1. */
#ifndef SCHEME_ERRORS_H
#define SCHEME_ERRORS_H

#include "value.h"

/* What messages start with: the file, and the line on which the current top-level form begins. */
struct location {
    const char *file;
    size_t line;
};
extern struct location location;

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* The message is followed by a colon and the culprit. */
_Noreturn void fail_on(value culprit, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* Ends the program with this status, unless its output could not be written. */
_Noreturn void finish(int status);

#endif
