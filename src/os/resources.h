/* How much CPU and memory this process may use. */
#pragma once

#include <stddef.h>

/* By affinity and cgroup quota; at least 1. */
unsigned os_cpu_count(void);

/* The largest cache that a core has to itself; 0 if it is unknown. */
size_t os_core_cache_bytes(void);

/* The least of physical memory and the limits of this process's cgroup and its ancestors. */
size_t os_memory_limit_bytes(void);

/* RLIMIT_AS or RLIMIT_DATA, whichever is lower; SIZE_MAX without one. */
size_t os_address_limit_bytes(void);

/* Both are zero where the kernel does not say. */
struct os_memory_use {
    size_t mapped_bytes;
    size_t anonymous_resident_bytes;
};

struct os_memory_use os_memory_use(void);
