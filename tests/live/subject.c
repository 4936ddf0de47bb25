/* A program to watch. It prints its process ID, then obeys a line at a time and answers each with a line.
 * Between orders it does not allocate. */
#include "door.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <lucidgc/management.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The system's libgc, which the program may have been linked to, lacks these functions. */
#define LOADED(function) ((__typeof__(&(function)))dlsym(RTLD_DEFAULT, #function))

enum {
    MOST_ENTRIES = 8,
    LINE_BYTES = 64,
    MIB = 1024 * 1024,
};

/* Unbuffered, so that a child or another program reads on from the same place. */
static void *read_line(void *data)
{
    char *line = data;
    for (size_t length = 0; length < LINE_BYTES;) {
        ssize_t count = read(STDIN_FILENO, &line[length], 1);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            break;
        if (line[length++] == '\n') {
            line[length - 1] = '\0';
            return NULL;
        }
    }
    strcpy(line, "exit");
    return NULL;
}

static void *await_child(void *data)
{
    while (wait(NULL) < 0 && errno == EINTR)
        continue;
    return data;
}

static void *exit_at_next_order(void *data)
{
    char line[LINE_BYTES];
    read_line(line);
    _exit(data != NULL);
}

static void print_usage(const lgc_usage *usage)
{
    printf("\"used_bytes\": %zu, \"total_bytes\": %zu, \"max_bytes\": %zu", usage->used_bytes,
           usage->total_bytes, usage->max_bytes);
}

static void print_pools(void)
{
    lgc_pool pools[MOST_ENTRIES];
    size_t count = LOADED(lgc_get_pools)(pools, MOST_ENTRIES, sizeof *pools);
    for (size_t index = 0; index < count; index++) {
        printf("%s{\"name\": \"%s\", ", index ? ", " : "", pools[index].name);
        print_usage(&pools[index].now);
        printf(", \"peak_used_bytes\": %zu, \"after_collection\": {", pools[index].peak.used_bytes);
        print_usage(&pools[index].after_collection);
        printf("}}");
    }
}

static void print_collectors(void)
{
    lgc_collector collectors[MOST_ENTRIES];
    size_t count = LOADED(lgc_get_collectors)(collectors, MOST_ENTRIES, sizeof *collectors);
    for (size_t index = 0; index < count; index++)
        printf("%s{\"name\": \"%s\", \"action\": \"%s\", \"cycles\": %" PRIu64
               ", \"total_pause_ns\": %" PRIu64 "}",
               index ? ", " : "", collectors[index].name, collectors[index].action, collectors[index].cycles,
               collectors[index].total_pause_ns);
}

static void print_figures(void)
{
    lgc_heap heap;
    LOADED(lgc_get_heap)(&heap, sizeof heap);
    printf("{\"policy\": \"%s\", \"softmx_bytes\": %zu, \"heap\": {", heap.policy, LOADED(lgc_softmx)());
    print_usage(&heap.usage);
    printf("}, \"pools\": [");
    print_pools();
    printf("], \"collectors\": [");
    print_collectors();
    puts("]}");
}

static void allocate_until_next_order(void)
{
    puts("done");
    while (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 1) <= 0)
        door_allocate(MIB / 16);
}

/* The child takes the orders until it exits. */
static void hand_over_to_child(void)
{
    if (fork() == 0) {
        printf("%d\n", getpid());
        return;
    }
    door_block(await_child, NULL);
    puts("done");
}

static void end_main_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, exit_at_next_order, NULL) != 0)
        abort();
    puts("done");
    pthread_exit(NULL);
}

static void obey_simple(const char *order)
{
    if (strncmp(order, "allocate ", strlen("allocate ")) == 0)
        door_allocate(strtoul(strchr(order, ' '), NULL, 10) * MIB);
    else if (strcmp(order, "collect") == 0)
        door_collect();
    else if (strcmp(order, "disable") == 0)
        door_disable_collection();
    else if (strcmp(order, "close") == 0)
        closefrom(STDERR_FILENO + 1);
    else if (strcmp(order, "rest") != 0)
        abort();
    puts("done");
}

int main(int count, char **arguments)
{
    (void)count;
    setvbuf(stdout, NULL, _IOLBF, 0);
    door_start();
    printf("%d\n", getpid());
    for (char order[LINE_BYTES];;) {
        door_block(read_line, order);
        if (strcmp(order, "exit") == 0)
            return EXIT_SUCCESS;
        if (strcmp(order, "figures") == 0)
            print_figures();
        else if (strcmp(order, "busy") == 0)
            allocate_until_next_order();
        else if (strcmp(order, "fork") == 0)
            hand_over_to_child();
        else if (strcmp(order, "end main thread") == 0)
            end_main_thread();
        else if (strcmp(order, "exec") == 0)
            execv(arguments[0], arguments);
        else if (strcmp(order, "exec shell") == 0)
            execl("/bin/sh", "sh", "-c", "echo done; read order && exec \"$0\"", arguments[0], NULL);
        else
            obey_simple(order);
    }
}
