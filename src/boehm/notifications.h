/* Turns the collector's events into Boehm's callbacks. */
#pragma once

/* Needs the collector lock. */
void notifications_start(void);
