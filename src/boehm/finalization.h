/* Running finalizers, or telling the program to. */
#pragma once

/* With no lock held. */
void finalization_after_cycle(void);

/* With the collector lock held, once the pause is over. */
void finalization_announce_ready(void);
