/* A runtime in miniature, in the common part of C and C++. It keeps a list through collections, then
 * prints the library's version and the path of each liblucidgc that the process has loaded. */
#include <lucidgc/lucidgc.h>
#include <stdio.h>
#include <string.h>

enum {
    LIST_LENGTH = 1000,
    /* Several times the heap's limit in all. */
    GARBAGE_PER_NODE = 2000,
};

struct node {
    lgc_header header;
    struct node *next;
    int number;
};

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
        if (strstr(line, "/liblucidgc.so") && strstr(line, " r-xp "))
            fputs(strchr(line, '/'), stdout);
    fclose(mappings);
}

static lgc_type define_node(lgc_thread *thread)
{
    static const lgc_field fields[] = {LGC_FIELD(struct node, next)};
    static lgc_type_info info;
    info.name = "node";
    info.bytes = sizeof(struct node);
    info.fields = fields;
    info.field_count = 1;
    return lgc_type_define(thread, &info, sizeof info, NULL);
}

static bool keeps_a_list(lgc_thread *thread, lgc_type type)
{
    struct node *list = NULL;
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &list, 1);
    for (int number = 1; number <= LIST_LENGTH; number++) {
        struct node *node = (struct node *)lgc_alloc(thread, type, sizeof *node);
        if (!node)
            break;
        node->next = list;
        node->number = number;
        list = node;
        for (int count = 0; count < GARBAGE_PER_NODE; count++)
            lgc_alloc(thread, type, sizeof *node);
    }
    lgc_frame_pop(thread, &frame);
    int expected = LIST_LENGTH;
    for (; list && list->number == expected; list = list->next)
        expected--;
    return expected == 0;
}

int main(void)
{
    static lgc_setup setup;
    setup.options = "max-heap=16m";
    if (!lgc_start(&setup, sizeof setup, NULL))
        return 1;
    lgc_thread *thread = lgc_attach(0);
    if (!thread || !keeps_a_list(thread, define_node(thread)))
        return 1;
    puts(lgc_version());
    print_loaded_library();
    return 0;
}
