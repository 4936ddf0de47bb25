/* The commands of "lucidgc ctl". */
#pragma once

#include "formats/live_page.h"

#include <jni.h>

/* In a round of the service. Writes the reply. */
bool commands_run(JNIEnv *jni, struct live_command *command);
