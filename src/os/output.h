/* Text output that takes no lock, keeps errno and cannot raise a signal in the program. */
#pragma once

#include "os/compiler.h"

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    OS_STANDARD_OUTPUT = 1,
    OS_STANDARD_ERROR = 2,
    OS_AT_END = -1,
};

/* Each writes its text, cut to a kilobyte, in one call. They return 0 or the error number. */
int os_print(int descriptor, const char *format, ...) PRINTF_LIKE(2);
int os_vprint(int descriptor, const char *format, va_list arguments);

/* Writes all of it, at an offset or OS_AT_END. Returns 0 or the error number, and may change errno. */
int os_write(int descriptor, int64_t offset, const void *data, size_t bytes);

/* False, with errno set, if it has been deleted, or cannot be reached. */
bool os_current_folder(char path[PATH_MAX]);

/* Runs none of the program's handlers. */
_Noreturn void os_exit_now(int status);

/* Reports a fault that the program cannot survive, and aborts. */
_Noreturn void os_fatal(const char *format, ...) PRINTF_LIKE(1);
/* The same for a system call that there is no doing without. */
_Noreturn void os_fatal_refusal(const char *call, int error, const char *purpose);
/* Replaces the printing in os_fatal. */
void os_set_fatal_reporter(void (*report)(const char *message));
