/* Usage: generate list|double|array|random|comb COUNT
 * Writes a dump of COUNT objects of 32 bytes behind one global. The last is a Leaf, and the others are Nodes.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The file's root, "(GC roots)", "(Globals)" and the global. */
    ROOTS = 4,
    NODE_FIELDS = 5,
    RANDOM_EDGES = 3,
};

static long count;

static long scrambled(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number = (number ^ number >> 31) * 0xbf58476d1ce4e5b9;
    return (long)((number ^ number >> 29) % (uint64_t)count);
}

/* Each shape gives the target of an object's edge, or -1 after its last. */
static long list(long object, long edge)
{
    return edge == 0 && object + 1 < count ? object + 1 : -1;
}

/* A ring, so that the first object dominates all. */
static long doubly_linked(long object, long edge)
{
    return edge < 2 ? (object + (edge ? count - 1 : 1)) % count : -1;
}

static long array(long object, long edge)
{
    return object == 0 && edge + 1 < count ? edge + 1 : -1;
}

/* The first edges form one cycle in a scattered order, since this prime divides no count in use. */
static long random_graph(long object, long edge)
{
    return edge == 0             ? (object + 7368787) % count
           : edge < RANDOM_EDGES ? scrambled(object * RANDOM_EDGES + edge)
                                 : -1;
}

/* Half is a list, whose two ends both point to all the rest. Simple algorithms walk the list for each of
 * those. */
static long comb(long object, long edge)
{
    long links = count / 2, has_next = object + 1 < links;
    if (has_next && edge == 0)
        return object + 1;
    long target = links + edge - has_next;
    return (object == 0 || object == links - 1) && target < count ? target : -1;
}

static long edges_of(long (*shape)(long, long), long object)
{
    long edges = 0;
    while (shape(object, edges) >= 0)
        edges++;
    return edges;
}

static void write_dump(long (*shape)(long, long))
{
    long edges = ROOTS;
    for (long object = 0; object < count; object++)
        edges += edges_of(shape, object);
    printf("{\"snapshot\":{\"meta\":{\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\"],"
           "\"node_types\":[[\"synthetic\",\"object\"]],\"edge_fields\":[\"type\",\"name_or_index\",\"to_"
           "node\"],"
           "\"edge_types\":[[\"element\"]]},\"node_count\":%ld,\"edge_count\":%ld},\n"
           "\"nodes\":[0,0,1,0,1,0,1,3,0,1,0,2,5,0,1,0,3,7,0,1",
           ROOTS + count, edges);
    for (long object = 0; object < count; object++)
        printf("\n,1,%d,%ld,32,%ld", object + 1 < count ? 4 : 5, 2 * (ROOTS + object) + 1,
               edges_of(shape, object));
    printf("],\n\"edges\":[0,0,5,0,0,10,0,0,15,0,0,20");
    for (long object = 0; object < count; object++)
        for (long edge = 0, target; (target = shape(object, edge)) >= 0; edge++)
            printf("\n,0,%ld,%ld", edge, (ROOTS + target) * NODE_FIELDS);
    puts("],\n\"strings\":[\"\",\"(GC roots)\",\"(Globals)\",\"everything\",\"Node\",\"Leaf\"]}");
}

int main(int argument_count, char **arguments)
{
    static const struct {
        const char *name;
        long (*shape)(long, long);
    } shapes[] = {{"list", list},
                  {"double", doubly_linked},
                  {"array", array},
                  {"random", random_graph},
                  {"comb", comb}};
    count = argument_count == 3 ? strtol(arguments[2], NULL, 10) : 0;
    for (size_t index = 0; count > 0 && index < sizeof shapes / sizeof *shapes; index++)
        if (strcmp(arguments[1], shapes[index].name) == 0) {
            write_dump(shapes[index].shape);
            return EXIT_SUCCESS;
        }
    fputs("usage: generate list|double|array|random|comb COUNT\n", stderr);
    return EXIT_FAILURE;
}
