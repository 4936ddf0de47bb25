#pragma once

/* Frees what GC_free has had to put off, because a cycle was waiting for its caller. For an attached thread.
 */
void free_postponed(void);
