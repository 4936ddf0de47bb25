/* The remembered sets of the candidates for evacuation: for each batch, the tenured cards that may refer into
 * it. Once they have been rebuilt, every such field outside the batch is on one of those cards or on a dirty
 * one. Young objects need none, since every local trace scans them all. The world is stopped. */
#pragma once

#include "heap/precise/regions.h"
#include "trace/precise/value.h"

/* Any thread of a trace may call these two, for a tenured field or object. */

void incoming_add(size_t batch, const void *field);

/* For an object that a callback scans, whose header's card stands for all its values. Bit n of `batches` says
 * that it has shown one in batch n. */
void incoming_add_whole(uint64_t batches, const char *object);

static inline unsigned value_batch(uintptr_t value)
{
    size_t offset = value_offset(tagging, value);
    return offset < space.bytes ? space.generations[offset >> BLOCK_SHIFT] >> GENERATION_BITS : 0;
}

/* How many cards emptying the batch would scan; SIZE_MAX if there was no memory to list them all. */
size_t incoming_cards(size_t batch);

/* Dirties them, for the trace that empties it. */
void incoming_dirty_cards(size_t batch);

/* Once it is no candidate any more. The world may be running. */
void incoming_forget(size_t batch);
