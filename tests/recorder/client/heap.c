/* Steps that allocate and collect. The tests look for these functions' names in stack traces. */
#include "door.h"
#include "steps.h"

#include <errno.h>
#include <fcntl.h>
#include <lucidgc/management.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const reference_kinds[] = {"weak", "soft", "phantom", "final", NULL};

/* No system call sets this value. */
static void spoil_errno(void)
{
    errno = EDOM;
}

static void check_errno(void)
{
    if (errno != EDOM)
        fail("errno has changed");
}

/* COUNT */
static void ask_for_collections(char **arguments)
{
    for (size_t left = number(arguments[0]); left; left--) {
        spoil_errno();
        door_collect();
        check_errno();
    }
}

/* COUNT */
static void ask_for_scavenges(char **arguments)
{
    for (size_t left = number(arguments[0]); left; left--)
        lgc_collect_local();
}

static void collect_aggressively(char **arguments)
{
    (void)arguments;
    lgc_collect(LGC_CAUSE_AGGRESSIVE);
}

/* FILE: for ever. The file's first eight bytes count the collections that have returned. */
static void collect_until_killed(char **arguments)
{
    int descriptor = open(arguments[0], O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (descriptor < 0 || ftruncate(descriptor, sizeof(uint64_t)) != 0)
        fail(arguments[0]);
    volatile uint64_t *count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    say("collecting");
    for (;; ++*count)
        door_collect();
}

/* COUNT BYTES */
static void make_garbage(char **arguments)
{
    size_t bytes = number(arguments[1]);
    for (size_t left = number(arguments[0]); left; left--) {
        spoil_errno();
        if (!door_allocate(bytes))
            fail("out of memory");
        check_errno();
    }
}

/* COUNT BYTES */
static void keep_objects(char **arguments)
{
    size_t bytes = number(arguments[1]);
    for (size_t left = number(arguments[0]); left; left--)
        if (!door_keep(bytes))
            fail("out of memory");
}

/* BYTES */
static void exhaust_memory(char **arguments)
{
    while (door_keep(number(arguments[0])))
        continue;
}

static void drop_objects(char **arguments)
{
    (void)arguments;
    door_drop();
}

/* KEEP_ONE_IN: and collects, which leaves the gaps. */
static void fragment(char **arguments)
{
    door_thin_out(number(arguments[0]));
    lgc_collect(LGC_CAUSE_ALLOCATION);
}

static void count_objects(char **arguments)
{
    (void)arguments;
    say("kept\tcount=%zu", door_count_kept());
}

/* KIND COUNT */
static void add_references(char **arguments)
{
    for (size_t left = number(arguments[1]); left; left--)
        door_add_reference(choice(arguments[0], reference_kinds));
}

static void count_cleared(char **arguments)
{
    (void)arguments;
    for (int kind = 0; kind < REFERENCE_KIND_COUNT; kind++)
        say("cleared\tkind=%s\tcount=%zu", reference_kinds[kind], door_count_cleared(kind));
}

/* POOL usage|collection BYTES */
static void set_threshold(char **arguments)
{
    int kind = choice(arguments[1], (const char *[]){"usage", "collection", NULL});
    if (!lgc_set_threshold(number(arguments[0]), kind, number(arguments[2]), NULL))
        fail("no threshold");
}

const struct step heap_steps[] = {
    {"collect", 1, ask_for_collections},
    {"scavenge", 1, ask_for_scavenges},
    {"collect-aggressively", 0, collect_aggressively},
    {"collect-until-killed", 1, collect_until_killed},
    {"garbage", 2, make_garbage},
    {"keep", 2, keep_objects},
    {"exhaust", 1, exhaust_memory},
    {"drop", 0, drop_objects},
    {"fragment", 1, fragment},
    {"count-kept", 0, count_objects},
    {"references", 2, add_references},
    {"count-cleared", 0, count_cleared},
    {"threshold", 3, set_threshold},
    {0},
};
