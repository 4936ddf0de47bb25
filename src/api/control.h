/* Live control: who answers the doorbell of the live page, and the commands that wait there. */
#pragma once

#include "formats/live_page.h"

/* These need the collector lock. */

/* Puts the option control into force. */
void control_review(void);
void control_after_fork_in_child(void);

/* Has the control thread end, until the next review. */
void control_dismiss_thread(void);

/* Runs a command, whose members may be anything, and writes its reply. False if it is refused. */
bool command_run(struct live_command *command);

/* Without the lock, which that thread may be waiting for. */
void control_await_dismissed_thread(void);
