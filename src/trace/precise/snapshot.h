/* Marking from a snapshot. A cycle keeps what was reachable in its first pause, and all that is allocated
 * after that. Marking runs only in pauses; between them the barrier logs each reference that the program
 * drops. */
#pragma once

#include "trace/precise/gray.h"
#include "trace/precise/thread.h"

/* It changes only with the world stopped. */
struct snapshot {
    bool is_open; /* so new objects are marked */
    bool is_logging;
};

INTERNAL struct snapshot snapshot;

/* For running threads, while it is logging. */

/* A value that is being overwritten, or read from a weak reference. */
void snapshot_log(uintptr_t value);
void snapshot_log_object(char *object);

/* Before so many slots of the object are overwritten. */
void snapshot_log_slots(const char *object, const uintptr_t *slots, size_t count);

/* Before any of its values may change. It logs them all, once in a cycle. */
void snapshot_log_contents(char *object);

/* For running threads, while it is open. The heap tells it of small objects. */
void snapshot_note_large(char *object);

/* For a thread that gives up its buffers. */
void snapshot_hand_in(struct precise_thread *thread);

/* The rest needs the world stopped and every buffer retired. */

/* Takes the roots that have no barrier. False if there is no memory. */
bool snapshot_take(struct marker *marker, bool clears_soft);

/* Makes an entry for the marker. */
void snapshot_reach(char *object, void *unused);

/* Does the same for a few of the other roots and of the logged words. False if none is left. */
bool snapshot_reach_slice(void);

/* Once the marker has nothing to do. From here on, the program can reach marked objects alone. */
void snapshot_stop_logging(void);

/* Gives back some of the barrier's memory. False if there is none left. */
bool snapshot_release_slice(void);

/* Returns the size of what has been marked for being new. */
size_t snapshot_close(void);
