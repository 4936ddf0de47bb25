/* The steps of making a file that is to take another's place. Each that can fail returns 0 or the error
 * number. */
#pragma once

#include "os/descriptor.h"

#include <limits.h>

/* The path that the open file has now, past any symbolic link. False if it has none. */
bool os_real_path_of(const struct os_descriptor *descriptor, char path[PATH_MAX]);

int os_replacement_choose_path(char temporary_path[PATH_MAX], const char *path);

/* If it can, it leaves the file without a name, so that a killed process leaves nothing of it. */
int os_replacement_begin(struct os_descriptor *descriptor, char *temporary_path, mode_t mode, bool *has_name);

/* For one that has been begun without. */
int os_replacement_give_name(const struct os_descriptor *descriptor, const char *temporary_path);
