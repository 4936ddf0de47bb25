#include "cli/census/view.h"

#include "cli/command.h"
#include "cli/live/printable.h"
#include "options/text.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* With the headings, one screen. */
    DEFAULT_ROWS = 20,
    /* A JVM's program has all its arguments. */
    PROGRAM_BYTES = 60,
};

static enum type_order read_order(const char *word)
{
    if (!word || text_is_name(text_of(word), "size") || text_is_name(text_of(word), "bytes"))
        return ORDER_SIZE;
    if (text_is_name(text_of(word), "count") || text_is_name(text_of(word), "objects"))
        return ORDER_COUNT;
    if (!text_is_name(text_of(word), "growth"))
        fail(STATUS_USAGE, "--by \"%s\" is not an order; try size, count or growth", word);
    return ORDER_GROWTH;
}

static size_t read_limit(const char *word)
{
    if (text_is_name(text_of(word), "all"))
        return SIZE_MAX;
    if (word[strspn(word, "0123456789")])
        fail(STATUS_USAGE, "--limit \"%s\" is not a number of rows; try 50 or all", word);
    size_t limit = strtoul(word, NULL, 10);
    return limit ? limit : SIZE_MAX;
}

struct view view_read(const char *order, const char *limit, const char *json)
{
    size_t default_rows = json ? SIZE_MAX : DEFAULT_ROWS;
    return (struct view){.order = read_order(order),
                         .most_rows = limit ? read_limit(limit) : default_rows,
                         .is_json = json != NULL};
}

bool view_shows(struct view view, const char *name)
{
    if (!view.pattern)
        return true;
    char *glob = allocated(strlen(view.pattern) + 1, 2), *end = glob;
    for (const char *next = view.pattern; *next; *end++ = *next++)
        if (*next == '[' || *next == '\\')
            *end++ = '\\';
    bool matches = fnmatch(glob, name, 0) == 0;
    free(glob);
    return matches;
}

static void print_on_one_line(const char *text, size_t most_bytes)
{
    char *printable = printable_lines(text, most_bytes);
    for (const char *next = printable; *next; next++)
        putchar(*next == '\n' ? '?' : *next);
    free(printable);
}

void print_label(const char *label)
{
    print_on_one_line(label, strlen(label));
}

void print_type(const char *name, const char *loader, size_t loader_count)
{
    print_label(name);
    if (loader) {
        fputs(" (", stdout);
        print_label(loader);
        putchar(')');
    } else if (loader_count > 1) {
        printf(" (%s loaders)", grouped_count((int64_t)loader_count).text);
    }
}

void print_process(const struct recorded_run *run)
{
    if (run->pid == JFR_ABSENT)
        return;
    printf(" of process %" PRId64, run->pid);
    if (!run->program)
        return;
    fputs(" (", stdout);
    print_on_one_line(run->program, PROGRAM_BYTES);
    fputs(strlen(run->program) > PROGRAM_BYTES ? "...)" : ")", stdout);
}

static void print_sentence(void *indent, const char *sentence)
{
    fputs(*(const char **)indent, stdout);
    print_label(sentence);
    putchar('\n');
}

void print_census(const struct census *census, const struct recorded_run *run, const char *indent)
{
    printf("Cycle %" PRId64, census->gc_id);
    print_process(run);
    printf(", at %s: %s in %s object%s\n", readable_time((double)census->time_ns).text,
           readable_size((double)census->total.bytes).text, grouped_count(census->total.objects).text,
           census->total.objects == 1 ? "" : "s");
    circumstances_tell(&census->circumstances, print_sentence, (void *)&indent);
}

void print_omitted(size_t count)
{
    if (count)
        printf("and %s more, which \"--limit all\" lists\n", grouped_count((int64_t)count).text);
}

struct quantity grouped_count(int64_t count)
{
    struct quantity digits = fixed_point(count, 0), grouped = {0};
    size_t length = strlen(digits.text);
    for (size_t from = 0, to = 0; from < length; from++) {
        grouped.text[to++] = digits.text[from];
        if (digits.text[from] != '-' && from + 1 < length && (length - from - 1) % 3 == 0)
            grouped.text[to++] = ',';
    }
    return grouped;
}

static struct quantity with_sign(int64_t number, struct quantity magnitude)
{
    struct quantity quantity = {"0"};
    if (number)
        snprintf(quantity.text, sizeof quantity.text, "%c%.*s", number > 0 ? '+' : '-',
                 (int)sizeof quantity.text - 2, magnitude.text);
    return quantity;
}

struct quantity signed_count(int64_t count)
{
    return with_sign(count, grouped_count(llabs(count)));
}

struct quantity signed_size(int64_t bytes)
{
    return with_sign(bytes, readable_size((double)llabs(bytes)));
}

double percent_of(int64_t part, int64_t whole)
{
    return whole > 0 ? 100 * (double)part / (double)whole : 0;
}

struct json_object *process_json(const struct recorded_run *run)
{
    struct json_object *process = json_new_object();
    json_set(process, "pid", run->pid == JFR_ABSENT ? NULL : json_integer(run->pid));
    json_set(process, "program", json_text(run->program));
    return process;
}

struct json_object *census_json(const struct census *census)
{
    struct json_object *totals = json_new_object();
    json_set(totals, "gc_id", json_integer(census->gc_id));
    json_set(totals, "time_ns", json_integer(census->time_ns));
    json_set(totals, "objects", json_integer(census->total.objects));
    json_set(totals, "bytes", json_integer(census->total.bytes));
    circumstances_add_json(&census->circumstances, totals);
    return totals;
}

void print_json(struct json_object *value)
{
    json_print(stdout, value, JSON_INDENTED);
    putchar('\n');
}

void require_census(const struct types *types, const char *name)
{
    if (types->census_count)
        return;
    fail(STATUS_FAILED, "%s has no whole census; %s", strcmp(name, "-") == 0 ? "standard input" : name,
         types->runtime == RUNTIME_AGENT ? "the agent takes one after a major collection, on \"lucidgc ctl "
                                           "PID census\", and with \"lucidgc jvm --census-interval 1m\""
                                         : "record one with \"lucidgc run --census --jfr FILE -- PROGRAM\", "
                                           "or on a JVM with \"lucidgc jvm --jfr FILE -- java ...\" or "
                                           "-XX:StartFlightRecording:jdk.ObjectCountAfterGC#enabled=true");
}
