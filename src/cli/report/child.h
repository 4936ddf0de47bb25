/* A child process that stands in for this one: it gets this one's signals, and gives it its way of ending. */
#pragma once

#include <sys/types.h>

/* From now on this process acts on no signal by itself. Children start with the signals as they were. */
void child_hold_signals(void);
/* As fork. The child is killed if this process is. */
pid_t child_start(void);
/* Passes signals on until the child has ended, and returns its status as waitpid does. */
int child_attend(pid_t child);
/* Exits with that status, or dies of that signal. */
_Noreturn void child_end_like(int status);
