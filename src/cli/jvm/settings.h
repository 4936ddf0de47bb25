/* The agent's options that a user has given. Only those are passed on, so that a running agent keeps its
 * others. Each function ends the process with a message when one is wrong. */
#pragma once

#include "options/table.h"

struct settings;

struct settings *settings_new(void);
void settings_free(struct settings *settings);

/* A file's name is made absolute, and a list of classes is added to the one before. */
void settings_add(struct settings *settings, const struct option_declaration *option, const char *value);
/* "KEY=VALUE", or a switch's key alone. The value is all the rest, commas included. */
void settings_add_word(struct settings *settings, const char *word);
void settings_add_switch(struct settings *settings, const char *key, bool is_on);

/* For an agent that starts with these alone. */
void settings_check(const struct settings *settings);
void settings_check_files(struct settings *settings);

bool settings_name_files(const struct settings *settings);

/* As the agent reads them, for the caller to free. Empty if there are none. */
char *settings_list(const struct settings *settings);
void settings_write_for_page(const struct settings *settings, char list[PATH_MAX]);
