/* A run of the program tests one policy, which the variable TESTED_POLICY names. */
#pragma once

#include "support/suite.h"

enum policy {
    GENCON = 1,
    OPTTHRUPUT = 2,
    NOGC = 4,
    OPTAVGPAUSE = 8,
    BALANCED = 16,
    METRONOME = 32,
    OVERLAPPING = GENCON | OPTAVGPAUSE | BALANCED | METRONOME,
    COLLECTING = OVERLAPPING | OPTTHRUPUT,
    GENERATIONAL = GENCON | BALANCED,
    FLAT = OPTTHRUPUT | OPTAVGPAUSE | METRONOME | NOGC,
    /* Their pools are named "tenured", and may have a large-object area. */
    TENURED = GENCON | OPTTHRUPUT | OPTAVGPAUSE,
    ANY_POLICY = COLLECTING | NOGC,
};

const char *tested_policy(void);
bool under(enum policy policies);

/* A test that begins before the collector has started. Under other policies it is not listed, so it cannot
 * pass by doing nothing. */
#define TEST_UNDER(policies, name)                                                                           \
    static void name(void);                                                                                  \
    __attribute__((constructor)) static void add_##name(void)                                                \
    {                                                                                                        \
        static struct suite_entry entry = {#name, __FILE__, true, NULL, name, "", NULL};                     \
        if (under(policies))                                                                                 \
            suite_add(&entry);                                                                               \
    }                                                                                                        \
    static void name(void)

/* Starts the collector under the tested policy, and attaches the calling thread. */
void start(const char *options);

/* What `measure` returns in a child that has started with these options. The caller must not have started. */
uint64_t measured_with(const char *options, uint64_t (*measure)(void));

/* Like asprintf. The text is never freed. */
__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);
