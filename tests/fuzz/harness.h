/* What a harness is, and what they share. libFuzzer or replay.c supplies main. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* For a harness that knows the structure of its input. The second is libFuzzer's own. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t most_bytes, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t bytes, size_t most_bytes);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* What must hold whatever the input. */
#define REQUIRE(condition) ((condition) ? (void)0 : harness_fail(#condition, __FILE__, __LINE__))
_Noreturn void harness_fail(const char *condition, const char *file, int line);

/* Says that the input was not refused. Every seed must get this far. */
extern bool harness_has_accepted;

/* There are few inputs, so each can take every path. */
extern bool harness_is_replaying;

/* For choices that are to be the same whenever an input is tried. */
size_t harness_hash(const uint8_t *data, size_t bytes);

/* A copy that ends with a zero, for the caller to free. */
char *harness_text(const uint8_t *data, size_t bytes);

/* A file in memory. All zero until it is first filled. */
struct harness_file {
    int descriptor;
    char path[sizeof "/proc/self/fd/2147483647"];
};

void harness_file_fill(struct harness_file *file, const void *data, size_t bytes);

/* The absolute name of a new folder in TMPDIR, which is removed at exit. It is for files alone. */
const char *harness_scratch(void);
void harness_empty_scratch(void);

/* Breaks every "..", so that no name in the data leads up out of a folder. */
void harness_break_ascents(char *data, size_t bytes);

/* A copy of at most 1 MB that ends near the end of a page. No other memory lies within 8 GB, so reading
 * beyond it faults. It is aligned to 8 bytes, and valid until the next call. */
uint8_t *harness_isolate(const uint8_t *data, size_t bytes);
