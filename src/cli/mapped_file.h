/* A regular file mapped for reading, with accessors that stay inside it whatever offsets it claims. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct mapped_file {
    const char *content;
    size_t bytes;
};

/* False for anything but a readable regular file with content. */
bool mapped_file_open(struct mapped_file *file, const char *path);
void mapped_file_close(struct mapped_file *file);

/* Copies entry `index` of the table at `offset`. False when that lies outside the file. */
bool mapped_file_entry(const struct mapped_file *file, size_t offset, size_t index, void *entry,
                       size_t entry_bytes);
/* The string at `offset`, or "" when it does not end inside the file. */
const char *mapped_file_string(const struct mapped_file *file, size_t offset);
