/* The tables of types, fields and constants that HotSpot exports for its serviceability agent.
 *
 * A name may have alternatives, for different releases: "HeapRegion::_top|G1HeapRegion::_top". A field is
 * also found through a subclass's name. The result is zero for what is absent. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if the JVM that holds this address has no such tables. All else is then absent. */
bool tables_open(const void *inside_jvm);

/* Each notes in `*missing`, unless that is NULL or already set, a name that is absent. */
size_t tables_offset(const char *name, const char **missing);
void *tables_address(const char *name, const char **missing); /* of a static field */
size_t tables_size(const char *type, const char **missing);
int64_t tables_constant(const char *name, const char **missing);

/* The value of a static field. */
#define TABLES_VALUE(type, name, missing) (*(type *)(tables_address(name, missing) ?: &(uint64_t){0}))

/* A field of one of the JVM's structures that is sure to be there. */
#define FIELD_AT(type, base, offset) (*(volatile __typeof__(type) *)((uintptr_t)(base) + (offset)))
