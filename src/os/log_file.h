/* A file that we append to, as other processes may, and open again whenever the program has closed it. */
#pragma once

#include "os/descriptor.h"

#include <limits.h>

struct os_log_file {
    struct os_descriptor descriptor;
    char path[PATH_MAX];
};

/* Returns 0 or the error number. */
int os_log_file_open(struct os_log_file *file, const char *path);

/* A descriptor that refers to the file, or the negated error number. */
int os_log_file_descriptor(struct os_log_file *file);
