/* Weak and soft references and ephemerons, decided in slices. The marker lists those whose keys it has not
 * marked. All but the first need the world stopped. */
#pragma once

#include "trace/precise/references.h"

/* The link of such a one, unless it is that of a chain. */
#define REFERENCE_LISTED ((struct reference *)1)

/* For a running thread: whether the reference is as good as cleared. */
bool snapshot_reference_is_doomed(const struct reference *reference);

/* When the marker has nothing to do: gives it the values of a few ephemerons, or has them await their keys.
 * False if it has seen them all. */
bool snapshot_references_review_slice(void);

/* The marker has just marked this object, while marking.watches_keys. */
void snapshot_references_wake(const char *object);

/* Once nothing more can be reached. The second returns false when all are decided. */
void snapshot_references_begin_clearing(void);
bool snapshot_references_clear_slice(void);

/* Instead of those: keeps them all. */
void snapshot_references_abandon(void);
