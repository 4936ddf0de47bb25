/* Has a growing heap's pages supplied a chunk at a time. In a large heap an idle helper does that ahead of
 * the program, so that the kernel clears them on another processor. */
#pragma once

/* For a policy whose helpers have nothing else to do between pauses. */
void forerunner_open(void);

/* Starts a helper if one has been missed. For a running thread. */
void forerunner_attend(void);
