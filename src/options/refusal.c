#include "options/refusal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Enough to recognise the text, and leaves room for the advice that follows it. */
    LONGEST_QUOTATION = 80,
};

static void append(struct options_error *error, const char *format, va_list arguments)
{
    size_t used = strlen(error->message);
    (void)vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    for (char *character = error->message + used; *character; character++)
        if ((unsigned char)*character < ' ')
            *character = ' ';
}

bool refuse(struct options_error *error, const char *format, ...)
{
    error->message[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

bool refuse_further(struct options_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

bool refuse_text(struct options_error *error, const char *subject, struct text text, const char *format, ...)
{
    bool shortened = text_length(text) > LONGEST_QUOTATION;
    refuse(error, "%s \"%.*s%s\" ", subject, shortened ? LONGEST_QUOTATION : (int)text_length(text),
           text.start, shortened ? "..." : "");
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}
