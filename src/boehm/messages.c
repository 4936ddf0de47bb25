#include "boehm/messages.h"

#include "boehm/door.h"
#include "boehm/environment.h"
#include "os/log_file.h"
#include "os/output.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WARNING_BYTES = 256
};

static struct {
    int log_descriptor; /* unless the log is in `file` */
    bool log_is_in_file;
    bool all_is_in_file;
    struct os_log_file file;
} output = {.log_descriptor = OS_STANDARD_ERROR};

int messages_open_log(const char *path, bool log_only)
{
    int error = os_log_file_open(&output.file, path);
    output.log_is_in_file = !error;
    output.all_is_in_file = !error && !log_only;
    return error;
}

int messages_log_descriptor(void)
{
    return output.log_is_in_file ? os_log_file_descriptor(&output.file) : output.log_descriptor;
}

void GC_set_log_fd(int descriptor)
{
    output.log_descriptor = descriptor;
    output.log_is_in_file = false;
}

static int unless_redirected(int descriptor)
{
    return output.all_is_in_file ? os_log_file_descriptor(&output.file) : descriptor;
}

#define DEFINE_PRINTER(name, descriptor)                                                                     \
    void name(const char *format, ...)                                                                       \
    {                                                                                                        \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        os_vprint(descriptor, format, arguments);                                                            \
        va_end(arguments);                                                                                   \
    }

DEFINE_PRINTER(GC_printf, unless_redirected(OS_STANDARD_OUTPUT))
DEFINE_PRINTER(GC_err_printf, unless_redirected(OS_STANDARD_ERROR))
DEFINE_PRINTER(GC_log_printf, messages_log_descriptor())

static void print_warning(char *format, GC_word argument)
{
    GC_err_printf(format, argument);
}

static GC_warn_proc warning_procedure = print_warning;

DEFINE_LOCKED_ACCESSORS(warn_proc, GC_warn_proc, warning_procedure)

void GC_ignore_warn_proc(char *format, GC_word argument)
{
    if (environment.prints_statistics)
        print_warning(format, argument);
}

void messages_warn(const char *format, ...)
{
    char text[WARNING_BYTES] = "lucidgc: ";
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, sizeof text - used - 1, format, arguments);
    va_end(arguments);
    text[strlen(text)] = '\n';
    /* The procedure takes the text as a format. */
    for (char *percent = text; (percent = strchr(percent, '%'));)
        *percent = '?';
    if (warning_procedure)
        warning_procedure(text, 0);
}

static void print_fatal(const char *message)
{
    if (message)
        GC_err_printf("%s\n", message);
    /* Holds the process for a debugger. */
    for (atomic_uint never = 0; message && environment.loops_on_abort;)
        os_wait(&never, 0, OS_FOREVER);
}

GC_abort_func GC_on_abort = print_fatal;

DEFINE_LOCKED_ACCESSORS(abort_func, GC_abort_func, GC_on_abort)

void messages_report_fatal(const char *message)
{
    GC_on_abort(message);
}

void GC_abort_on_oom(void)
{
    GC_err_printf("lucidgc: out of memory\n");
    GC_on_abort(NULL);
    exit(EXIT_FAILURE);
}
