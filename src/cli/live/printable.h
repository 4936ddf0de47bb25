/* Texts that another process wrote, made safe for a terminal, for JSON and for Prometheus. */
#pragma once

#include <stddef.h>

/* A copy, for the caller to free, up to the first zero or `most_bytes`. It is valid UTF-8, with "?" in
 * place of every control character but the newline. */
char *printable_lines(const char *text, size_t most_bytes);

/* In place: ends the name within `bytes`, with "?" for all that is not plain ASCII or would need quoting. */
void printable_name(char *name, size_t bytes);
