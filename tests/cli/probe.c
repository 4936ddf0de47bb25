/* Keeps a list through a collection, then prints the path of each libgc that the process has loaded. */
#include <gc/gc.h>
#include <stdio.h>
#include <string.h>

enum {
    LIST_LENGTH = 100000
};

struct node {
    struct node *next;
};

static struct node *list;

/* The name of one of the library's internal functions, which a static link must leave to the program. */
int options_parse(void)
{
    return 0;
}

static void print_loaded_library(void)
{
    FILE *mappings = fopen("/proc/self/maps", "r");
    if (!mappings)
        return;
    for (char line[BUFSIZ]; fgets(line, sizeof line, mappings);)
        if (strstr(line, "/libgc.so") && strstr(line, " r-xp "))
            fputs(strchr(line, '/'), stdout);
    fclose(mappings);
}

int main(void)
{
    GC_INIT();
    for (int index = 0; index < LIST_LENGTH; index++) {
        struct node *node = GC_NEW(struct node);
        node->next = list;
        list = node;
    }
    GC_gcollect();
    for (int index = 0; index < LIST_LENGTH; index++)
        GC_reachable_here(GC_NEW(struct node));
    int length = 0;
    for (const struct node *node = list; node; node = node->next)
        length++;
    print_loaded_library();
    return length == LIST_LENGTH ? 0 : 1;
}
