/* Goes through all that makes the collector call the system, and checks its own objects on the way.
 * With the argument "marks" it also fills the recording. It prints the number of refused allocations. */
#include "graph.h"

#include <errno.h>
#include <fcntl.h>
#include <lucidgc/lucidgc.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK_BYTES (256 * KIB)
#define PAGE_BYTES (4 * KIB)

enum {
    LISTS = 32,
    NODES = 16,
    NODE_BYTES = 64,
    FINALIZED = 64,
    /* Five outputs, the live page and the tracker's two, with some to spare. */
    MOST_DESCRIPTORS = 12,
};

static sem_t has_parked, may_go_on;
static atomic_bool is_parked;

static void begin_small(struct graph *graph)
{
    graph_begin(graph, LISTS, NODES, NODE_BYTES);
}

static void churn(size_t rounds)
{
    struct graph graph;
    begin_small(&graph);
    graph_renew(&graph, rounds * LISTS);
    graph_end(&graph);
}

/* What a cycle has wrongly freed is then overwritten. */
static void collect(void)
{
    lgc_collect(LGC_CAUSE_EXPLICIT);
    churn(4);
}

/* Holds a graph far enough down that stale copies of its address are out of reach of later frames. */
__attribute__((noinline)) static void holding_a_graph(void (*body)(void))
{
    struct {
        char below[16 * KIB];
        struct graph graph;
        char above[16 * KIB];
    } local;
    begin_small(&local.graph);
    explicit_bzero(local.below, sizeof local.below);
    body();
    graph_end(&local.graph);
}

/* Between guard pages, so that it is a mapping of its own. */
static void on_fiber(void (*body)(void))
{
    char *memory = mmap(NULL, STACK_BYTES + 2 * PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    expect(mprotect(memory + PAGE_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) == 0, "a stack can be mapped");
    door_run_fiber(memory + PAGE_BYTES, STACK_BYTES, body);
    munmap(memory, STACK_BYTES + 2 * PAGE_BYTES);
}

static void collect_in_handler(int signal)
{
    (void)signal;
    collect();
}

static void raise_signal(void)
{
    (void)raise(SIGUSR1);
}

static void hold_and_raise(void)
{
    holding_a_graph(raise_signal);
}

static void collect_on_fiber(void)
{
    holding_a_graph(collect);
    if (!door_is_precise)
        hold_and_raise();
}

static void enter_fiber(void)
{
    on_fiber(collect_on_fiber);
}

/* The alternate stack is a local array, so there are live frames below it. */
__attribute__((noinline)) static void visit_other_stacks(void)
{
    char alternate[STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = collect_in_handler, .sa_flags = SA_ONSTACK}, NULL);
    holding_a_graph(enter_fiber);
    if (!door_is_precise)
        hold_and_raise();
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static void *await(void *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
    return NULL;
}

static void park(void)
{
    is_parked = true;
    sem_post(&has_parked);
    door_block(await, &may_go_on);
}

static void hold_and_park(void)
{
    holding_a_graph(park);
}

static void park_on_fiber(void)
{
    on_fiber(hold_and_park);
}

static void sleeper(void)
{
    holding_a_graph(park_on_fiber);
}

static void worker(void)
{
    churn(24);
}

/* Without memory it ends instead. */
static void *await_parking(void *thread)
{
    for (struct timespec soon; !is_parked;) {
        if (pthread_tryjoin_np(*(pthread_t *)thread, NULL) == 0)
            return NULL;
        clock_gettime(CLOCK_MONOTONIC, &soon);
        soon.tv_sec += soon.tv_nsec >= 990000000;
        soon.tv_nsec = (soon.tv_nsec + 10000000) % 1000000000;
        sem_clockwait(&has_parked, CLOCK_MONOTONIC, &soon);
    }
    return NULL;
}

static void *join(void *thread)
{
    pthread_join(*(pthread_t *)thread, NULL);
    return NULL;
}

static void with_threads(void (*body)(void))
{
    pthread_t sleeping, working;
    sem_init(&has_parked, 0, 0);
    sem_init(&may_go_on, 0, 0);
    if (door_start_thread(&sleeping, sleeper))
        door_block(await_parking, &sleeping);
    bool has_worker = door_start_thread(&working, worker);
    churn(24);
    if (has_worker)
        door_block(join, &working);
    body();
    sem_post(&may_go_on);
    if (is_parked)
        door_block(join, &sleeping);
}

/* The second round gets the memory that the first has soiled and given back. */
static void grow_and_shrink(void)
{
    static const size_t sizes[] = {40 * KIB, 300 * KIB, MIB + 64 * KIB};
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            struct object *object = new_stamped(door_is_precise ? BLOB : TABLE, sizes[i], 1);
            if (object)
                memset(object->slots, 0x55, sizes[i] - sizeof *object);
        }
        /* It makes the heap map more, and is not touched. */
        if (round && !door_new(BLOB, 9 * MIB))
            refusals++;
        lgc_collect(LGC_CAUSE_RELEASE);
    }
}

static size_t finalized_count;

static void finalize(const struct object *object)
{
    expect(object->stamp % 2, "only dead objects are finalized");
    expect(object->stamp <= FINALIZED, "a finalized object keeps its stamp");
    finalized_count++;
}

static void use_finalizers(void)
{
    struct object *kept = new_stamped(TABLE, sizeof *kept + (FINALIZED + 1) * sizeof(void *), 0);
    lgc_frame frame;
    door_hold(&frame, &kept);
    size_t doomed = 0;
    for (size_t stamp = 1; kept && stamp <= FINALIZED; stamp++) {
        struct object *object = new_stamped(TABLE, NODE_BYTES, stamp);
        door_store(kept, stamp, stamp % 2 ? NULL : object);
        doomed += object && door_add_finalizer(object) && stamp % 2;
    }
    collect();
    door_run_finalizers(finalize);
    /* A cycle without memory may put them off, and a stale word may keep a few. */
    expect(finalized_count <= doomed, "no finalizer runs twice");
    expect(getenv("FAULT") || finalized_count >= FINALIZED / 4, "dead objects are finalized");
    for (size_t stamp = 2; kept && stamp <= FINALIZED; stamp += 2)
        expect(!kept->slots[stamp] || kept->slots[stamp]->stamp == stamp, "a kept object keeps its stamp");
    door_let_go(&frame);
}

struct live_page {
    void *start;
    size_t bytes;
    unsigned long inode;
};

static struct live_page find_live_page(void)
{
    struct live_page page = {0};
    FILE *mappings = fopen("/proc/self/maps", "re");
    char line[512];
    for (void *end; mappings && fgets(line, sizeof line, mappings);)
        if (strstr(line, " rw-s ") && strstr(line, "/memfd:lucidgc") &&
            sscanf(line, "%p-%p %*s %*s %*s %lu", &page.start, &end, &page.inode) == 3)
            page.bytes = (size_t)((char *)end - (char *)page.start);
    if (mappings)
        (void)fclose(mappings);
    return page;
}

static void *await_child(void *status)
{
    while (wait(status) < 0 && errno == EINTR)
        continue;
    return NULL;
}

static void fork_and_collect(const struct graph *graph)
{
    struct live_page parents = find_live_page();
    pid_t child = fork();
    expect(child >= 0, "a child can be made");
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        /* It must have stopped using its parent's page, even if it cannot get rid of it. */
        if (parents.inode && find_live_page().inode == parents.inode)
            mprotect(parents.start, parents.bytes, PROT_NONE);
        collect();
        graph_verify(graph);
        _exit(0);
    }
    int status = 0;
    door_block(await_child, &status);
    /* The parent ends as the child did, so that both are judged alike. */
    if (WIFSIGNALED(status))
        (void)raise(WTERMSIG(status));
    if (status)
        _exit(WEXITSTATUS(status));
}

static void fill_recording(void)
{
    char text[LGC_LONGEST_MARK_BYTES] = "";
    memset(text, 'm', sizeof text - 1);
    for (int i = 0; i < 300; i++)
        lgc_mark("filling", text);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int number = 0; number < 1024; number++)
        count += fcntl(number, F_GETFD) >= 0;
    return count;
}

int main(int count, char **arguments)
{
    int inherited = count_descriptors();
    door_start();
    struct graph graph;
    begin_small(&graph);
    visit_other_stacks();
    with_threads(collect);
    grow_and_shrink();
    use_finalizers();
    if (count > 1 && strcmp(arguments[1], "marks") == 0)
        fill_recording();
    fork_and_collect(&graph);
    expect(count_descriptors() <= inherited + MOST_DESCRIPTORS, "no descriptor is lost");
    expect(lgc_checkpoint(NULL), "there can be a checkpoint");
    lgc_restore("log=restored.log,jfr=restored.jfr,verbose-gc=restored.xml", NULL);
    collect();
    graph_end(&graph);
    printf("%zu\n", refusals);
    return 0;
}
