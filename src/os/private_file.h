/* A file that only its owner can read, which grows out of sight and then takes its name in one step.
 * Functions return 0 or the error number. None raises a signal or calls malloc. */
#pragma once

#include "os/descriptor.h"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

/* It starts as zeros. */
struct os_private_file {
    struct os_descriptor descriptor;
    uint64_t bytes;
    bool has_name;
    char path[PATH_MAX];
    char temporary_path[PATH_MAX];
};

/* The path is absolute. ESPIPE if there is a device or a pipe there. */
int os_private_begin(struct os_private_file *file, const char *path);
int os_private_append(struct os_private_file *file, const void *data, size_t bytes);
int os_private_patch(struct os_private_file *file, uint64_t offset, const void *data, size_t bytes);

/* Copies the start of an open file, through the caller's memory. */
int os_private_append_file(struct os_private_file *file, int source, uint64_t source_bytes, void *piece,
                           size_t piece_bytes);

/* For one that will never be published: nothing of it outlasts its descriptor. */
void os_private_drop_name(struct os_private_file *file);

int os_private_publish(struct os_private_file *file);
void os_private_close(struct os_private_file *file);

/* Takes away everybody else's rights to a file that is open. */
void os_make_private(const struct os_descriptor *descriptor);
