#include "cli/report/child.h"

#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* What a shell adds to the number of a fatal signal. */
    SIGNAL_STATUS_BASE = 128,
};

static struct {
    sigset_t mask;
    struct sigaction on_child;
} original;

void child_hold_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &original.mask);
    /* While it is ignored, children leave no status. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &original.on_child);
}

pid_t child_start(enum child_role role)
{
    pid_t parent = getpid();
    pid_t child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    sigaction(SIGCHLD, &original.on_child, NULL);
    if (role == CHILD_WORKER) {
        sigaddset(&original.mask, SIGTERM);
        sigaddset(&original.mask, SIGHUP);
        sigaddset(&original.mask, SIGPIPE);
    }
    sigprocmask(SIG_SETMASK, &original.mask, NULL);
    return 0;
}

static void suffer(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

static bool is_for_child(const siginfo_t *info, pid_t child)
{
    if (info->si_signo == SIGCHLD)
        return false;
    if (info->si_code != SI_KERNEL)
        return info->si_pid != child && info->si_pid != getpid();
    /* A terminal signals the whole group, except that its hangup goes to the session's leader alone.
     * An alarm that was set before this command began is not inherited. */
    return info->si_signo == SIGALRM ||
           ((info->si_signo == SIGHUP || info->si_signo == SIGCONT) && getsid(0) == getpid());
}

/* A shell sees only this process stop. But whoever stops the child alone will also continue it alone. */
static bool is_job_control(int number)
{
    return number != SIGSTOP || tcgetpgrp(STDERR_FILENO) == getpgrp();
}

int child_attend(pid_t child)
{
    sigset_t all;
    sigfillset(&all);
    for (;;) {
        siginfo_t info;
        if (sigwaitinfo(&all, &info) > 0 && is_for_child(&info, child))
            kill(child, info.si_signo);
        int status = 0;
        if (waitpid(child, &status, WNOHANG | WUNTRACED) != child)
            continue;
        if (!WIFSTOPPED(status))
            return status;
        if (is_job_control(WSTOPSIG(status)))
            suffer(WSTOPSIG(status));
    }
}

void child_end_like(int status)
{
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));
    /* A core file of this process would replace the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    suffer(WTERMSIG(status));
    exit(SIGNAL_STATUS_BASE + WTERMSIG(status));
}
