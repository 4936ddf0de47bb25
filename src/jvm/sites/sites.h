/* Sampled allocations in the recording, and what is alive of them at each census. */
#pragma once

#include "formats/jfr_writer.h"
#include "jvm/agent.h"

INTERNAL const struct duty sites_duty;

/* Records the pending samples and, unless that has been done, the live sites of the last census. Within a
 * round, without the agent's lock. It allocates nothing in the Java heap. */
void sites_record_live(JNIEnv *jni);

/* Adds those live sites to another file. After sites_record_live in the same round, with the agent's lock. */
void sites_add_live(struct jfr_writer *writer);
