/* What the system says about this process and its children. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory that no collector scans. */
void *unscanned_memory(size_t bytes);

/* A whole file as a string. */
char *read_descriptor(int descriptor);
char *read_file(const char *path);

/* The path of an empty file that children can open too, and that vanishes with this process. */
const char *scratch_file(void);

size_t resident_bytes(void);
size_t thread_count(void);

/* Sets RLIMIT_AS this far above what is mapped now. */
void limit_address_space(size_t headroom_bytes);

/* The child's wait status: 0 after a successful exit. */
int wait_for(pid_t child);
