/* The stacks of samples, each kept once. Everything needs the collector lock. */
#pragma once

#include "events/sites.h"

#include <lucidgc/sites.h>

void site_stacks_set_source(lgc_frame_source source, void *data);

/* The caller's: the runtime's frames, then the native ones. Once many are kept, a new one is cut short. */
struct site_stack site_stack_capture(void);

struct site_stack site_stack_find(uint32_t id);

/* Fills in the frames, which are valid until the next call of any of these. */
void site_stack_list(struct site_stack stack, struct site *site);

void site_stacks_clear(void);
