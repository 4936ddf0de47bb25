#include "plugins.h"

#include "support/assertions.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = PLUGIN_FOLDER "/run-XXXXXX";

int enter_plugin_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int remove_plugin_folder(void **state)
{
    (void)state;
    unlink(PLUGIN_FILE);
    return rmdir(folder);
}

void overwrite_plugin(const char *edition)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, PLUGIN_FOLDER "/%s.so", edition);
    int from = open(path, O_RDONLY), to = open(PLUGIN_FILE, O_WRONLY | O_CREAT | O_TRUNC, 0700);
    assert_true(sendfile(to, from, NULL, INT_MAX) > 0);
    close(from);
    close(to);
}

void install_plugin(const char *edition)
{
    unlink(PLUGIN_FILE);
    overwrite_plugin(edition);
}

struct plugin load_plugin(const char *edition)
{
    install_plugin(edition);
    void *handle = dlopen("./" PLUGIN_FILE, RTLD_NOW);
    assert_non_null(handle);
    return (struct plugin){handle, (void (*)(void (*)(void)))dlsym(handle, "plugin_call")};
}

void run_in_child(void (*body)(void))
{
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* Or cmocka would go on to the next test in the child. */
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        (void)signal(SIGSEGV, SIG_DFL);
        (void)signal(SIGBUS, SIG_DFL);
        (void)signal(SIGSYS, SIG_DFL);
        body();
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
