/* From the collections that pauses.h has noted to the recording and the live figures. */
#pragma once

/* With the agent's lock. */
void cycles_record(void);
