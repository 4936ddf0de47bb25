/* Finds the files that the processes of a run have left under the names in its options. */
#pragma once

#include "options/options.h"

#include <time.h>

/* Strings are the caller's to free. */
struct harvest {
    char *recording; /* of the process with the largest heap; NULL if none recorded */
    char *dump;      /* of that process; NULL if it left none */
    char *others;    /* a sentence about the other processes; NULL if there are none */
};

/* Files from before `start` are an earlier run's. */
struct harvest harvest_gather(const struct options *options, struct timespec start);
