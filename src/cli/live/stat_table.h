/* The rows of lucidgc stat. No heading or cell has a space in it, so that awk can split them. */
#pragma once

#include "formats/live_page.h"

struct stat_table {
    char *header; /* the last one printed, or NULL */
};

/* Prints a header first if the columns are not those of the last row. */
void stat_table_print_row(struct stat_table *table, const struct live_figures *figures);
