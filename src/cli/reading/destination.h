/* Where a conversion goes. A regular file is replaced only once the new one is complete,
 * so however the command ends, it leaves the old file or the new. A process has one destination. */
#pragma once

#include <stdio.h>

/* "-" is standard output. Ends the process if `path` cannot be written, or is the recording itself. */
FILE *destination_open(const char *path, const char *recording_path);
/* Both end the process if a write has failed. */
void destination_check(FILE *stream);
void destination_commit(FILE *stream);
