/* Putting the recorder's options into force: its files, the statistics and live control.
 * Everything needs the collector lock. */
#pragma once

#include "observe/outputs.h"

/* At the start: opens the files, before anything is done that could not be undone. */
bool recorder_open(lgc_error *error);
/* Closes them again, if the start is refused after all. */
void recorder_close(void);
/* Once the door is set up. */
void recorder_begin(const char *door);

/* Starts the files that `options` name, or none of them. */
bool recorder_start_files(const struct options *options, bool is_explicit, lgc_error *error);
bool recorder_start(const struct output_orders *orders, lgc_error *error);
void recorder_stop_file(lgc_output which);
void recorder_stop_files(void);

void recorder_describe(struct description *description);

bool recorder_wants_sites(void);

/* After a change to engine.options. */
void recorder_review(void);

void recorder_after_fork_in_child(void);
