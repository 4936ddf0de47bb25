/* What the system says, to compare the collector's figures with. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define MILLISECOND_NS UINT64_C(1000000)

uint64_t clock_ns(clockid_t clock);

/* Sleeps for at least this long, whatever signals arrive. */
void sleep_ns(uint64_t duration_ns);

/* How many descriptors are open on the file. */
size_t descriptors_on(const char *path);

size_t lines_in(const char *path);

/* Confines the calling thread to one of its processors, or gives all of them back. */
void use_one_processor(void);
void use_all_processors(void);

/* Whether any page of the range is in memory. */
bool is_resident(const void *start, size_t bytes);
