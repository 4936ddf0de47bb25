#include "errors.h"

#include "printer.h"

#include <stdarg.h>
#include <stdlib.h>

/* Enough to recognize a value by. */
enum {
    CULPRIT_CHARACTERS = 200
};

struct location location;

static void begin_message(const char *format, va_list arguments)
{
    fflush(stdout);
    fputs("scheme: ", stderr);
    if (location.file)
        fprintf(stderr, "%s:%zu: ", location.file, location.line);
    vfprintf(stderr, format, arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    begin_message(format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void fail_on(value culprit, const char *format, ...)
{
    struct text *text = text_begin();
    print(text, culprit, STYLE_WRITE, CULPRIT_CHARACTERS);

    va_list arguments;
    va_start(arguments, format);
    begin_message(format, arguments);
    va_end(arguments);
    fprintf(stderr, ": %s\n", text_to_utf8(text, NULL));
    exit(EXIT_FAILURE);
}

void finish(int status)
{
    location.file = NULL;
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write to standard output");
    exit(status);
}
