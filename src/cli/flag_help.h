/* The lists of flags in the command's help. */
#pragma once

#include "options/table.h"

void flag_help_print_collector(void);
/* In the order of its table. */
void flag_help_print_family(const struct option_family *family);
void flag_help_print_line(const char *flag, const char *help);
