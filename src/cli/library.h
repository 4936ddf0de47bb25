/* Where our libgc.so.1 is: in ../lib/lucidgc from the command, in a build tree and an installed one alike. */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#define LIBRARY_NAME "libgc.so.1"

struct library {
    char folder[PATH_MAX];
    struct stat status;
};

/* Ends the process with a message when the library is missing. */
void library_locate(struct library *library);
