/* The collector's own account of a run, from lucidgc's hooks. The drop-in has them too; Boehm has none. */
#ifndef BENCH_ACCOUNT_H
#define BENCH_ACCOUNT_H

#include <stddef.h>

void account_start(void);
/* Those that have ended since the start. */
size_t account_global_cycles(void);
/* Prints a line of figures, if there are hooks. */
void account_print(void);

#endif
