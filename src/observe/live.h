/* This process's live page, and keeping its figures up to date. Everything needs the collector lock. */
#pragma once

#include "formats/live_page.h"
#include "os/compiler.h"

/* What is published. Others fill in its texts and flags; the rest follows the collector. It holds no address,
 * so a door need not scan it. */
INTERNAL struct live_figures live_figures;

/* NULL before the first live_open. It then stays where it is. */
INTERNAL struct live_page *live_page;

/* From now on, whether or not there is a page. The collectors have their names. */
void live_count_cycles(void);

/* Makes a page, in place of any earlier one. If the system refuses there is none, and nothing is said: the
 * user has not asked for it. */
void live_open(void);
void live_close(void);

/* Both make the page anew in a child. The second does, and the first now and then, if the program has closed
 * its descriptor. */
void live_publish(void);
void live_review(void);
