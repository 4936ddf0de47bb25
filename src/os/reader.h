/* Reads the kernel's text files line by line, without malloc or stdio. */
#pragma once

#include <stdbool.h>

/* Small, because callers may be on small stacks. */
enum {
    OS_LINE_BYTES = 512
};

/* Calls `visit` on each line until it returns false. Overlong lines are cut short.
 * False, with errno set, if the file cannot be opened or read. */
bool os_read_lines(const char *path, bool (*visit)(char *line, void *context), void *context);

/* The same for pieces that end with another character. */
bool os_read_pieces(const char *path, char end, bool (*visit)(char *piece, void *context), void *context);
