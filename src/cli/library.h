/* Where our libraries are: under ../lib from the command, in a build tree and an installed one alike. */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#define LIBRARY_NAME "libgc.so.1"
#define AGENT_NAME "liblucidgc-jvm.so"

struct library {
    char folder[PATH_MAX];
    struct stat status;
};

/* Both end the process with a message when the library is missing. */
void library_locate(struct library *library);
/* The path of the HotSpot agent, for the caller to free. */
char *library_locate_agent(void);
