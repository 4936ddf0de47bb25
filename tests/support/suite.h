/* A cmocka suite whose every test runs in a new process, because a collector's state cannot be reset.
 *
 *   PROGRAM               runs every test
 *   PROGRAM TOPIC         runs the tests in TOPIC.c, or the one test of that name
 *   PROGRAM --here NAME   runs one test in this process and this environment, for a debugger
 *
 * A failed assertion aborts the test's process, so any thread or callback may assert. */
#pragma once

#include "support/assertions.h"

#include <stdbool.h>

struct suite_entry {
    const char *name;
    const char *file;
    bool is_test;
    void (*prepare)(void);
    void (*body)(void);
    const char *environment; /* "NAME=value NAME=value" */
    struct suite_entry *next;
};

void suite_add(struct suite_entry *entry);

#define SUITE_ENTRY(name, is_test, prepare, environment)                                                     \
    static void name(void);                                                                                  \
    __attribute__((constructor)) static void add_##name(void)                                                \
    {                                                                                                        \
        static struct suite_entry entry = {#name, __FILE__, is_test, prepare, name, environment, NULL};      \
        suite_add(&entry);                                                                                   \
    }                                                                                                        \
    static void name(void)

/* A test that starts after GC_init. */
#define TEST(name) SUITE_ENTRY(name, true, GC_init, "")
#define TEST_WITH(name, environment) SUITE_ENTRY(name, true, GC_init, environment)

/* A test that starts before any call to the collector. */
#define COLD_TEST(name) SUITE_ENTRY(name, true, NULL, "")

/* A program for a test to run, when its output or its end is what is tested. It starts cold. */
#define SCENARIO(name) SUITE_ENTRY(name, false, NULL, "")

struct outcome {
    int exit_status; /* -1 after a signal */
    int signal;      /* 0 after an exit */
    int pid;
    const char *output; /* stdout and stderr together */
};

struct outcome run_scenario(void (*scenario)(void), const char *environment);

/* The output of a scenario that must succeed. */
const char *output_of(void (*scenario)(void), const char *environment);
