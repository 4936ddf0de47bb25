/* Usage: awkward SCENE
 * What correct programs do that could trip a census, a sample or a dump. */
#define GC_THREADS
#include <dlfcn.h>
#include <gc/gc.h>
#include <link.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OBJECTS = 5000,
    OBJECT_BYTES = 1000,
    PAGE_BYTES = 4096,
    /* Only a child that hangs meets it. */
    PATIENCE_S = 60,
    SIGNALLED_CHILDREN = 100,
};

void *parents_list, *childs_list, *widgets;
static sem_t holds_loader;

static void *make_list(void)
{
    void **list = NULL;
    for (int i = 0; i < OBJECTS; i++) {
        void **link = GC_MALLOC(OBJECT_BYTES);
        *link = list;
        list = link;
    }
    return list;
}

static int run_child(void (*body)(void))
{
    pid_t child = fork();
    if (!child) {
        alarm(PATIENCE_S);
        body();
        exit(0);
    }
    int status;
    return waitpid(child, &status, 0) != child || status != 0;
}

static void leak_and_collect(void)
{
    /* A child's files begin with its first cycle. */
    GC_gcollect();
    childs_list = make_list();
}

static int fork_and_leak(void)
{
    parents_list = make_list();
    return run_child(leak_and_collect);
}

static int stay_in_loader(struct dl_phdr_info *module, size_t bytes, void *unused)
{
    (void)module;
    (void)bytes;
    (void)unused;
    sem_post(&holds_loader);
    for (;;)
        pause();
}

static void *hold_loader(void *unused)
{
    dl_iterate_phdr(stay_in_loader, NULL);
    return unused;
}

static void allocate_and_free(void)
{
    for (int i = 0; i < OBJECTS; i++)
        GC_FREE(GC_MALLOC(OBJECT_BYTES));
}

static int fork_while_loader_is_held(void)
{
    GC_disable();
    parents_list = make_list();
    pthread_t thread;
    sem_init(&holds_loader, 0, 0);
    pthread_create(&thread, NULL, hold_loader, NULL);
    sem_wait(&holds_loader);
    _exit(run_child(allocate_and_free));
}

static int unload_a_library(void)
{
    void *library = dlopen("./plugin.so", RTLD_NOW);
    void *(*make_widget)(void *next);
    *(void **)&make_widget = dlsym(library, "make_widget");
    for (int i = 0; i < OBJECTS; i++)
        widgets = make_widget(widgets);
    GC_gcollect();
    return dlclose(library) != 0 || dlopen("./plugin.so", RTLD_NOW | RTLD_NOLOAD);
}

/* As the destructor of a global vector does. The last page stays. */
static int unmap_a_root(void)
{
    const size_t bytes = (size_t)3 * PAGE_BYTES;
    char *range = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    GC_add_roots(range, range + bytes);
    *(void **)(range + bytes - PAGE_BYTES) = make_list();
    return mprotect(range + PAGE_BYTES, PAGE_BYTES, PROT_NONE);
}

static void quit(int signal)
{
    (void)signal;
    exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): many programs do */
}

static void allocate_until_signalled(void)
{
    GC_gcollect();
    (void)signal(SIGPROF, quit);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 1}, NULL);
    for (size_t round = 0;; round++) {
        childs_list = GC_MALLOC(round % 200);
        if (round % 2)
            GC_FREE(childs_list);
    }
}

static int exit_in_signal_handlers(void)
{
    int failures = 0;
    for (int i = 0; i < SIGNALLED_CHILDREN && !failures; i++)
        failures = run_child(allocate_until_signalled);
    return failures;
}

static void *exit_now(void *unused)
{
    (void)unused;
    exit(0);
}

static int exit_with_the_lock(void)
{
    return GC_call_with_alloc_lock(exit_now, NULL) != NULL;
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        int (*play)(void);
    } scenes[] = {{"fork", fork_and_leak},        {"fork-in-loader", fork_while_loader_is_held},
                  {"unload", unload_a_library},   {"unmap", unmap_a_root},
                  {"locked", exit_with_the_lock}, {"signals", exit_in_signal_handlers}};
    GC_set_handle_fork(1);
    GC_INIT();
    for (size_t i = 0; count > 1 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(arguments[1], scenes[i].name) == 0)
            return scenes[i].play();
    return 2;
}
