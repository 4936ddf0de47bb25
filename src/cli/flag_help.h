/* The list of flags in the command's help. */
#pragma once

void flag_help_print(void);
