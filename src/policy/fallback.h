/* What a policy that relies on heap/written.h does when the kernel cannot help. */
#pragma once

#include <stdbool.h>

/* Whether written pages are tracked; it starts that if need be, and includes written_check. If they are not,
 * cycles from now on are those of optthruput, and the first such answer is explained on standard
 * error and in the log. Needs the collector lock. The world may be stopped. */
bool fallback_is_needless(void);

/* The kernel's record of written pages cannot be saved with the process, so cycles between these two are
 * those of optthruput. They need the collector lock, and do nothing for a policy that tracks no pages. */
void fallback_begin_checkpoint(void);
void fallback_end_checkpoint(void);
