#include "cli/report/findings.h"

#include "cli/command.h"
#include "cli/live/printable.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct json_object *findings_add(struct json_object *findings, const char *kind)
{
    struct json_object *finding = json_append(findings, json_new_object());
    json_set(finding, "kind", json_text(kind));
    json_set(finding, "sentences", json_new_array());
    return finding;
}

void finding_say(struct json_object *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_from_list(format, arguments);
    va_end(arguments);
    struct json_object *parts = json_append(json_object_object_get(finding, "sentences"), json_new_array());
    for (char *rest = text; rest;)
        json_append(parts, json_text(strsep(&rest, NAME(""))));
    free(text);
}

struct spoken_name spoken(const char *name)
{
    struct spoken_name result;
    size_t most_bytes = sizeof result.text - sizeof "...";
    char *printable = printable_lines(name, most_bytes);
    snprintf(result.text, sizeof result.text, "%.*s%s", (int)most_bytes, printable,
             strlen(name) > most_bytes ? "..." : "");
    free(printable);
    for (char *newline; (newline = strchr(result.text, '\n'));)
        *newline = '?';
    return result;
}

void finding_print(struct json_object *finding)
{
    struct json_object *sentences = json_object_object_get(finding, "sentences");
    for (size_t line = 0; line < json_object_array_length(sentences); line++) {
        struct json_object *parts = json_object_array_get_idx(sentences, line);
        fputs("lucidgc: ", stderr);
        for (size_t part = 0; part < json_object_array_length(parts); part++)
            fprintf(stderr, part % 2 ? "\"%s\"" : "%s",
                    json_object_get_string(json_object_array_get_idx(parts, part)));
        fputc('\n', stderr);
    }
}
