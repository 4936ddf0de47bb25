/* The separate file with a stripped module's symbols and lines, looked for where GDB looks. */
#pragma once

#include "os/symbols/elf_image.h"

#include <sys/stat.h>

/* Without a path there is none. No descriptor is kept, since the program may close it. */
struct elf_debug_file {
    struct stat status;
    char path[PATH_MAX];
};

/* By build ID, and then by the debug link in the module's own file, which may be -1. */
void elf_debug_file_find(struct elf_debug_file *debug, struct elf_image *image, int module_file);

/* A descriptor for the very file that was found, or -1. */
int elf_debug_file_open(const struct elf_debug_file *debug);
