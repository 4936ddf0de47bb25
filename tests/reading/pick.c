/* Usage: pick FILE EVENT PATH...
 * Prints a JSON list for each such event: its start, its end and the value at each path.
 * A path is like "stackTrace.frames.lineNumber". An array on the way gives a list. */
#include "formats/reading/jfr_reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_scalar(struct jfr_value value)
{
    char text[256];
    if (jfr_text(value, text, sizeof text)) {
        putchar('"');
        for (const char *byte = text; *byte; byte++)
            printf((unsigned char)*byte < ' ' || strchr("\"\\", *byte) ? "\\u%04x" : "%c", *byte);
        putchar('"');
    } else if (jfr_integer(value) != JFR_ABSENT) {
        printf("%" PRId64, jfr_integer(value));
    } else if (!isnan(jfr_real(value))) {
        printf("%.17g", jfr_real(value));
    } else {
        fputs("null", stdout);
    }
}

static void print_at(struct jfr_value value, const char *path)
{
    if (value.is_array) {
        putchar('[');
        const char *separator = "";
        for (struct jfr_value item; jfr_next_item(&value, &item); separator = ",") {
            fputs(separator, stdout);
            print_at(item, path);
        }
        putchar(']');
    } else if (path[0] && !jfr_is_null(value)) {
        char name[64];
        int length = (int)strcspn(path, ".");
        snprintf(name, sizeof name, "%.*s", length, path);
        print_at(jfr_field(value, name), path + length + (path[length] == '.'));
    } else {
        print_scalar(value);
    }
}

int main(int count, char **arguments)
{
    struct jfr_reader *reader = count >= 3 ? jfr_reader_open(arguments[1]) : NULL;
    if (!reader)
        return EXIT_FAILURE;
    jfr_reader_choose(reader, arguments[2], 1);
    for (struct jfr_chunk chunk; jfr_next_chunk(reader, &chunk);)
        for (struct jfr_event event; jfr_next_event(reader, &event);) {
            printf("[%" PRId64 ",%" PRId64, event.start_ns, event.end_ns);
            for (char **path = arguments + 3; *path; path++) {
                putchar(',');
                print_at(event.fields, *path);
            }
            puts("]");
        }
    const char *error = jfr_reader_error(reader);
    if (error)
        fprintf(stderr, "%s\n", error);
    int status = error ? EXIT_FAILURE : EXIT_SUCCESS;
    jfr_reader_close(reader);
    return status;
}
