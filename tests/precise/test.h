/* What a file of tests of the precise interface starts from. A test begins with the runtime started with
 * its options, and runs once for each of its policies, as NAME_POLICY. */
#pragma once

#include "runtime.h"
#include "support/process.h"
#include "support/suite.h"

#define TEST_BODY(name, options)                                                                             \
    static void name(void);                                                                                  \
    static void start_##name(void)                                                                           \
    {                                                                                                        \
        start_runtime(options);                                                                              \
    }

#define UNDER(name, policy)                                                                                  \
    SUITE_ENTRY(name##_##policy, true, start_##name, "LUCIDGC_OPTIONS=policy=" #policy)                      \
    {                                                                                                        \
        name();                                                                                              \
    }

#define GENCON_TEST(name, options) TEST_BODY(name, options) UNDER(name, gencon) static void name(void)

#define UNDER_COLLECTING(name)                                                                               \
    UNDER(name, gencon)                                                                                      \
    UNDER(name, optthruput) UNDER(name, optavgpause) UNDER(name, balanced) UNDER(name, metronome)

#define COLLECTING_TEST(name, options) TEST_BODY(name, options) UNDER_COLLECTING(name) static void name(void)

#define POLICY_TEST(name, options)                                                                           \
    TEST_BODY(name, options) UNDER_COLLECTING(name) UNDER(name, nogc) static void name(void)

#define NOGC_TEST(name, options) TEST_BODY(name, options) UNDER(name, nogc) static void name(void)

/* The body must abort with a message that holds each of the texts. */
#define MISUSE(name, options, ...)                                                                           \
    TEST_BODY(name, options)                                                                                 \
    SUITE_ENTRY(commit_##name, false, start_##name, "")                                                      \
    {                                                                                                        \
        name();                                                                                              \
    }                                                                                                        \
    COLD_TEST(name##_aborts)                                                                                 \
    {                                                                                                        \
        assert_aborts(commit_##name, (const char *[]){__VA_ARGS__, NULL});                                   \
    }                                                                                                        \
    static void name(void)

/* Every collection moves whatever it may, and an address that was left behind shows at once. */
#define MOVING "compact=always,poison"
