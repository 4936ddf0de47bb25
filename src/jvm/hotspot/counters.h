/* The JVM's performance counters, which jstat shows too. Finding one is a search, so callers keep the result.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef const volatile int64_t *counter;

/* Before the JVM has made them. Under -XX:-UsePerfData it then keeps them in its own memory, and in no file.
 */
void counters_insist(void);

/* NULL if there is none, as under -XX:-UsePerfData. */
counter counters_find(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *counters_find_text(const char *name);

/* 0 for NULL. */
static inline uint64_t counter_value(counter value)
{
    return value ? (uint64_t)__atomic_load_n(value, __ATOMIC_ACQUIRE) : 0;
}

/* For counters of time. */
uint64_t counters_ticks_as_ns(uint64_t ticks);
