/* Compiler attributes and integer helpers that have no other home. */
#pragma once

#include <stddef.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define CACHE_ALIGNED __attribute__((aligned(64)))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Lets other files reach a variable directly instead of through the global offset table. */
#define INTERNAL extern __attribute__((visibility("hidden")))

/* One load, no call. The library keeps only a few words of it, so it can still be loaded by dlopen. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* Orders this thread's memory accesses as seen by its own signal handlers. */
#define SIGNAL_FENCE() __asm__ volatile("" ::: "memory")

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif

#if defined __SANITIZE_THREAD__ || __has_feature(thread_sanitizer)
#define HAS_THREAD_SANITIZER 1
#else
#define HAS_THREAD_SANITIZER 0
#endif

/* For a function that reads stacks or static data word by word, whatever lies there. It crosses the red zones
 * that the address sanitizer puts between variables, and meets words that other threads are writing. */
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
#define READS_CONSERVATIVELY __attribute__((no_sanitize_address))
#elif HAS_THREAD_SANITIZER
#define READS_CONSERVATIVELY __attribute__((no_sanitize_thread))
#else
#define READS_CONSERVATIVELY
#endif

/* For a variable that other threads read without a lock. On x86-64 these are plain moves. */
#define LOAD_RELAXED(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define STORE_RELAXED(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* a - b, or 0 where that would be negative. */
static inline size_t excess(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

/* `unit` is a power of two. */
static inline size_t round_down(size_t value, size_t unit)
{
    return value & ~(unit - 1);
}

static inline size_t round_up(size_t value, size_t unit)
{
    return round_down(value + unit - 1, unit);
}
