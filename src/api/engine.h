/* Starting the engine, for whichever door is used first. */
#pragma once

#include <stdbool.h>

/* Before engine_start, without the collector lock: this takes the loader's. */
void engine_prepare(void);

/* Reads LUCIDGC_OPTIONS and sets up an empty heap, or ends the process with a message.
 * Runs once, with the collector lock held. */
void engine_start(bool executable_heap);

/* Around fork. They are installed as its handlers, and nest inside a program's own calls. */
void engine_before_fork(void);
void engine_after_fork_in_parent(void);
void engine_after_fork_in_child(void);
