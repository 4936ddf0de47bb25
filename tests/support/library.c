#include "support/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *tested_library(void)
{
    const char *path = getenv("TESTED_LIBRARY");
    if (!path) {
        fputs("set TESTED_LIBRARY to the path of the libgc.so.1 that this run must load\n", stderr);
        exit(EXIT_FAILURE);
    }
    return path;
}

void require_tested_library(void)
{
    void *function = dlsym(RTLD_DEFAULT, "GC_init");
    if (!function)
        return; /* A program that is not linked with a collector opens tested_library() itself. */

    Dl_info loaded = {.dli_fname = "an unknown library"};
    struct stat actual;
    struct stat wanted;
    if (dladdr(function, &loaded) && stat(loaded.dli_fname, &actual) == 0 &&
        stat(tested_library(), &wanted) == 0 && actual.st_dev == wanted.st_dev &&
        actual.st_ino == wanted.st_ino)
        return;
    fprintf(stderr, "loaded %s instead of %s\n", loaded.dli_fname, tested_library());
    exit(EXIT_FAILURE);
}
