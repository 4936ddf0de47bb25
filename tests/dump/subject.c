/* Runs its arguments as steps. */
#include "door.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *const shape_names[SHAPE_COUNT] = {"Red", "Green", "Blue", "Garbage", "Planted", "Table"};
void *known_graph, *leak_list;

static void **item(size_t index)
{
    return &((struct table *)leak_list)->items[index];
}

/* A table of nodes in leak_list. */
static void make_table(size_t count)
{
    leak_list = door_new(TABLE, sizeof(struct table) + count * sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        void *node = door_new((enum shape)(i % 3), sizeof(struct node));
        door_store(leak_list, item(i), node);
    }
}

/* The test knows this formula. */
static void make_graph(size_t count)
{
    make_table(count);
    for (size_t i = 0; i < count; i++) {
        door_new(GARBAGE, sizeof(struct node));
        struct node *node = *item(i);
        door_store(node, &node->left, 2 * i + 1 < count ? *item(2 * i + 1) : NULL);
        door_store(node, &node->right, 2 * i + 2 < count ? *item(2 * i + 2) : NULL);
        door_store(node, &node->other, *item((7 * i + 3) % count));
    }
    known_graph = *item(0);
    memset(item(0), 0, count * sizeof(void *));
    leak_list = NULL;
}

/* Each node of the table gets a child, which is found only if the node is scanned. */
static void make_wide(size_t count)
{
    make_table(count);
    for (size_t i = 0; i < count; i++) {
        void *child = door_new(PLANTED, sizeof(struct node));
        struct node *node = *item(i);
        door_store(node, &node->left, child);
    }
}

static void fill_heap(void)
{
    for (int failures = 0; failures < 5;) {
        struct node *node = door_new(RED, sizeof *node);
        failures += !node;
        if (node) {
            door_store(node, &node->left, leak_list);
            leak_list = node;
        }
    }
}

/* Link by link, so that a stale word keeps one node at most. */
static void drop_list(void)
{
    while (leak_list) {
        struct node *node = leak_list;
        leak_list = node->left;
        node->left = NULL;
    }
}

static void allocate_until_told(void)
{
    close(creat("ready", 0600));
    while (access("done", F_OK) != 0) {
        door_new(GARBAGE, 1024);
        usleep(1000);
    }
}

static void take_all_addresses(void)
{
    while (mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED)
        continue;
}

static void exit_at_once(const lgc_event *event, void *unused)
{
    (void)event;
    (void)unused;
    _exit(0);
}

static void dump_in_hook(const lgc_event *event, void *unused)
{
    (void)event;
    (void)unused;
    lgc_write_dump("hook.heapsnapshot", NULL);
}

static bool print_references(void)
{
    lgc_type_reference references[64];
    if (!lgc_take_census(LGC_CENSUS_REFERENCES, NULL))
        return false;
    size_t count = lgc_get_type_references(references, 64, sizeof *references);
    for (size_t i = 0; i < count && i < 64; i++)
        printf("%s\t%s\t%lu\n", references[i].from, references[i].to, references[i].count);
    return true;
}

static bool run(const char *step)
{
    const char *value = strchr(step, '=') ? strchr(step, '=') + 1 : "";
    if (strstr(step, "dump=") == step)
        return lgc_write_dump(value, NULL);
    if (strcmp(step, "references") == 0)
        return print_references();
    if (strstr(step, "graph=") == step)
        make_graph(strtoul(value, NULL, 10));
    else if (strstr(step, "wide=") == step)
        make_wide(strtoul(value, NULL, 10));
    else if (strcmp(step, "worker") == 0)
        door_start_worker();
    else if (strcmp(step, "plant") == 0)
        door_plant();
    else if (strcmp(step, "fill") == 0)
        fill_heap();
    else if (strcmp(step, "drop") == 0)
        drop_list();
    else if (strcmp(step, "wait") == 0)
        allocate_until_told();
    else if (strcmp(step, "hoard") == 0)
        take_all_addresses();
    else if (strcmp(step, "collect") == 0)
        lgc_collect(LGC_CAUSE_EXPLICIT);
    else if (strcmp(step, "exit-in-hook") == 0)
        lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_OUT_OF_MEMORY), exit_at_once, NULL);
    else if (strcmp(step, "dump-in-hook") == 0)
        lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_OUT_OF_MEMORY), dump_in_hook, NULL);
    else
        return door_run(step);
    return true;
}

int main(int count, char **words)
{
    door_start();
    for (int i = 1; i < count; i++)
        if (!run(words[i]))
            return 1;
    return 0;
}
