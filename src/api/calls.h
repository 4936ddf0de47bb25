/* What the lgc_ functions share: refusals, misuse, and structs that can grow. */
#pragma once

#include "os/compiler.h"
#include "os/output.h"

#include <lucidgc/base.h>

/* Hands over or prints the message, and returns false. */
bool refuse_call(lgc_error *error, const char *format, ...) PRINTF_LIKE(2);

/* Ends the process, naming the calling function, unless the program has kept its side of the contract. */
#define REQUIRE_IN(function, condition, format, ...)                                                         \
    do {                                                                                                     \
        if (UNLIKELY(!(condition)))                                                                          \
            os_fatal("%s: " format, function, ##__VA_ARGS__);                                                \
    } while (0)
#define REQUIRE(condition, ...) REQUIRE_IN(__func__, condition, __VA_ARGS__)

/* Copies a struct between its size in the program and ours, and zeroes what the source lacks. */
void copy_struct(void *to, size_t to_bytes, const void *from, size_t from_bytes);

/* Copies a struct in. False if the program has set members that this library does not know. */
bool accept_struct(void *ours, size_t our_bytes, const void *theirs, size_t their_bytes, const char *name,
                   lgc_error *error);
