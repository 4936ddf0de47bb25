/* The client runs the steps that its arguments name, each followed by its own arguments. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

struct step {
    const char *name; /* NULL ends a table */
    int argument_count;
    void (*run)(char **arguments);
};

extern const struct step heap_steps[];
extern const struct step thread_steps[];
extern const struct step report_steps[];
extern const struct step recording_steps[];
extern const struct step process_steps[];

/* Prints a line at once: a topic, and then name=value pairs, all separated by tabs. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void fail(const char *reason);

size_t number(const char *text);

/* The position of `word` in a list that ends with NULL. */
int choice(const char *word, const char *const *words);

/* The program's own clock, of which the collector knows nothing. */
uint64_t own_clock_ns(clockid_t clock);
