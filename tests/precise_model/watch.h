/* A hook that counts what kinds of cycle have run, and checks that each event names the right one. */
#pragma once

#include <stdbool.h>

void watch_cycles(void);

/* Whether a concurrent cycle is marking. */
bool is_marking(void);
