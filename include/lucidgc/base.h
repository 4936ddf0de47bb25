/* What every other header builds on, and the conventions that all of them follow.
 *
 * Errors     A function that may be refused takes an `lgc_error *` last, and returns false, 0 or NULL.
 *            If that pointer is NULL, the message goes to standard error instead.
 *            Running out of memory returns NULL or false. Misuse prints what was wrong and aborts.
 * Structs    One that is passed together with its size may gain members at its end. Pass `sizeof`.
 *            Members that the library does not know are zeroed, and those that you do not set must be.
 * Enums      They may gain values. Existing values never change.
 * Safepoints Objects move and die only while every attached thread is at a safepoint. Afterwards only
 *            roots and fields hold valid addresses. A function is a safepoint if its comment says so,
 *            and so is every function in management.h, and fork. */
#ifndef LUCIDGC_BASE_H
#define LUCIDGC_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define LGC_API extern "C" __attribute__((visibility("default")))
#else
#define LGC_API extern __attribute__((visibility("default")))
#endif

#define LGC_INLINE static inline __attribute__((always_inline, unused))
#define LGC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Why a call was refused: one line, without a newline. */
typedef struct lgc_error {
    char message[512];
} lgc_error;

/* Names a layout of objects; see types.h. No type is 0. */
typedef uint32_t lgc_type;

/* The library's version, such as "0.3.0". */
LGC_API const char *lgc_version(void);

#endif
