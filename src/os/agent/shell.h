/* Shell commands that run beside the program. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* It has the program's environment and `variables` ("NAME=value", then NULL), no input, and standard error
 * for its output. Returns 0 or the error number. */
int os_shell_start(const char *command, char *const *variables, pid_t *id);

/* Does not wait. `*status` is as a shell reports it. */
bool os_shell_has_ended(pid_t id, int *status);
