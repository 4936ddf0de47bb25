/* A run: the processes that got their options from one command. */
#pragma once

#include <stdbool.h>

/* "lucidgc run" sets this to its process ID, a hyphen and a number. */
#define OS_RUN_VARIABLE "LUCIDGC_RUN"

struct os_run {
    char label[64]; /* the same in all of its processes, and in no other */
    /* The command has checked the options and has become another process, of which this one descends. */
    bool is_under_way;
};

/* Without the command, a run is the eldest of this process and its forebears that were started with the same
 * value of `variable`. */
struct os_run os_run_find(const char *variable);
