/* What a file name in an option stands for: %p or %pid is the process, %seq the number of a file in a
 * rotation, and %% a percent sign. */
#pragma once

#include <limits.h>
#include <stdbool.h>

enum {
    /* Of the alternatives. Only a process ID that comes round again, or a program that replaces itself, gets
     * past the second. */
    MOST_NAMES_TRIED = 1000
};

struct file_naming {
    int process_id;
    unsigned sequence; /* from 1; 0 if there is no rotation */
    /* 0 is the name as given. The next ones, for when that is taken, have the process ID in them. */
    unsigned alternative;
};

/* False if the result is too long. */
bool file_name_expand(const char *name, struct file_naming naming, char path[PATH_MAX]);

bool file_name_has_process(const char *name);

/* Puts the folder, which stays as it is, before a relative name. False if the result is too long. */
bool file_name_in_folder(const char *folder, const char *name, char result[PATH_MAX]);
