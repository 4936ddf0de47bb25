/* What this process and the machine have used so far. */
#pragma once

#include <stdint.h>

/* Each is zero where the kernel does not say. */
struct os_load {
    uint64_t user_ns, system_ns;
    uint64_t machine_busy_ticks, machine_ticks; /* of all its CPUs */
    uint64_t resident_bytes;
    uint64_t threads;
};

struct os_load os_load_now(void);
