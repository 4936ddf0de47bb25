/* Text output that takes no lock, keeps errno and cannot raise a signal in the program. */
#pragma once

#include "os/compiler.h"

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/types.h>

enum {
    OS_STANDARD_OUTPUT = 1,
    OS_STANDARD_ERROR = 2
};

/* Each writes its text, cut to a kilobyte, in one call. They return 0 or the error number. */
int os_print(int descriptor, const char *format, ...) PRINTF_LIKE(2);
int os_vprint(int descriptor, const char *format, va_list arguments);

/* A file that we append to inside a program which may close any descriptor and reuse its number. */
struct os_log_file {
    char path[PATH_MAX];
    int descriptor;
    dev_t device;
    ino_t inode;
};

/* Returns 0 or the error number. */
int os_log_file_open(struct os_log_file *file, const char *path);
/* A descriptor that still refers to the file, reopened if need be, or -1. */
int os_log_file_descriptor(struct os_log_file *file);
/* Until it is next asked for. */
void os_log_file_close(struct os_log_file *file);

/* Reports a fault that the program cannot survive, and aborts. */
_Noreturn void os_fatal(const char *format, ...) PRINTF_LIKE(1);
/* Replaces the printing in os_fatal. */
void os_set_fatal_reporter(void (*report)(const char *message));
