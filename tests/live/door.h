/* What the subject does differently through each door. */
#pragma once

#include <stddef.h>

void door_start(void);
/* Garbage, of which a little survives for a while. */
void door_allocate(size_t bytes);
void door_collect(void);
void door_disable_collection(void);
/* Runs something that blocks. */
void door_block(void *(*body)(void *data), void *data);
