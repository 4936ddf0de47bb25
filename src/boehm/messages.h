/* Where warnings, fatal errors and diagnostic output go. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>

/* Through the program's warning procedure. The world must be running. */
void messages_warn(const char *format, ...) PRINTF_LIKE(1);

void messages_report_fatal(const char *message);

/* Sends the log to a file, and unless `log_only` all other output too. Returns 0 or the error number. */
int messages_open_log(const char *path, bool log_only);

int messages_log_descriptor(void);
