/* Who keeps the objects of a class. Counts between classes cannot tell the one list that leaks from a
 * thousand others, so this takes some of the objects and climbs from them, by one pass over the heap for each
 * step. */
#pragma once

#include "jvm/walk/reader.h"

/* After the count. Fills in the steps of the tally's paths, or drops them if the heap moves meanwhile. */
void holders_find(struct reader *reader);
