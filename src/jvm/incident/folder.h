/* Where archives go, and which must give way. In a round of the service. */
#pragma once

#include "jvm/incident/incident.h"

#include <limits.h>

/* A path that is not taken. False if there is no current folder, or it is too long. */
bool folder_choose_path(const struct incident *incident, char path[PATH_MAX]);

/* Deletes this user's oldest archives beside `path`, whichever process wrote them, until the rest fit. */
void folder_shrink(const char *path, uint64_t room_bytes);
