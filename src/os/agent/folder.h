/* The folder of incident archives. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Makes it, for this user only, unless it is there. Returns 0 if files can be made in it, or the error
 * number. */
int os_folder_prepare(const char *path);

/* A broken link counts too. */
bool os_name_is_taken(const char *path);

/* Of this user's regular files beside `path` whose names match the pattern, keeps the last in the order of
 * versions that fit into `room_bytes`, and deletes the others. */
void os_folder_shrink(const char *path, const char *pattern, uint64_t room_bytes,
                      void (*on_deleted)(const char *path));

bool os_size_of_open_file(int descriptor, uint64_t *bytes);
