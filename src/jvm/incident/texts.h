/* The members of an archive that people read, other than the thread dump. */
#pragma once

#include "jvm/incident/incident.h"

/* In a round of the service. */
void texts_describe_incident(const struct incident *incident, struct bytes *out);
void texts_describe_system(struct bytes *out);

/* With the agent's lock. `refusal` says why there is no new census, or is NULL. */
void texts_describe_census(const char *refusal, struct bytes *out);

/* As 2027-01-31T12:00:00Z, or without the dashes and colons. */
struct time_name {
    char text[32];
};

uint64_t texts_unix_seconds(uint64_t time_ns);
struct time_name texts_name_time(uint64_t time_ns, bool is_compact);
