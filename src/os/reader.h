/* Reads files without malloc or stdio: the kernel's by the line, and others at an offset. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Small, because callers may be on small stacks. */
enum {
    OS_LINE_BYTES = 512
};

/* Calls `visit` on each line until it returns false. Overlong lines are cut short.
 * False, with errno set, if the file cannot be opened or read. */
bool os_read_lines(const char *path, bool (*visit)(char *line, void *context), void *context);

/* The same for pieces that end with another character. */
bool os_read_pieces(const char *path, char end, bool (*visit)(char *piece, void *context), void *context);

/* Fills `data`, unless the file ends first, and sets *bytes to what it has read. 0 or the error number. */
int os_read_up_to(int descriptor, uint64_t offset, void *data, size_t most_bytes, size_t *bytes);

/* The same, but an early end is EIO. */
int os_read_exactly(int descriptor, uint64_t offset, void *data, size_t bytes);
