/* A child process that stands in for this one: it gets this one's signals, and gives it its way of ending. */
#pragma once

#include <sys/types.h>

enum child_role {
    CHILD_PROGRAM, /* starts with the signals as they were */
    /* Finishes its work unless it is interrupted from the keyboard or killed. What ends the program often
     * comes twice, as from timeout(1), or takes the terminal along. */
    CHILD_WORKER,
};

/* From now on this process acts on no signal by itself. */
void child_hold_signals(void);
/* As fork. The child is killed if this process is. */
pid_t child_start(enum child_role role);
/* Passes signals on until the child has ended, and returns its status as waitpid does. */
int child_attend(pid_t child);
/* Exits with that status, or dies of that signal. */
_Noreturn void child_end_like(int status);
