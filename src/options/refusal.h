/* Composes the message of a struct options_error. Each function returns false, for `return refuse(...)`. */
#pragma once

#include "options/options.h"
#include "options/text.h"

bool refuse(struct options_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Continues the message. */
bool refuse_further(struct options_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Begins the message with `subject "text" `, the text shortened and kept on one line. */
bool refuse_text(struct options_error *error, const char *subject, struct text text, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
