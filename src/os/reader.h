/* Reads the kernel's text files line by line, without malloc or stdio. */
#pragma once

#include <stdbool.h>

/* Calls `visit` on each line until it returns false. Overlong lines are cut short.
 * False if the file cannot be opened. */
bool os_read_lines(const char *path, bool (*visit)(char *line, void *context), void *context);
