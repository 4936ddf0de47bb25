/* Writing an incident's archive, in a round of the service. */
#pragma once

#include "jvm/incident/incident.h"
#include "options/table.h"

#include <jni.h>
#include <limits.h>

/* Takes a census first. Gives either the path or the error. */
bool archive_write(JNIEnv *jni, const struct incident *incident, char path[PATH_MAX],
                   struct options_error *error);

/* Says that on standard error. */
void archive_write_and_say(JNIEnv *jni, const struct incident *incident);
