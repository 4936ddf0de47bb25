/* The largest retainers of a heap dump. No object is counted under two of them.
 * All texts are UTF-8 without control characters, and belong to the result. They are not escaped for HTML. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Enough to tell a container, its links and their payload. */
    RETAINER_MOST_HOLDINGS = 3,
    /* A path stays within half a screen. */
    RETAINER_MOST_STEPS = 12,
};

struct amount {
    uint64_t objects, bytes;
};

/* The objects of one type. */
struct holding {
    char *type;
    struct amount amount;
};

/* One line of a path: an object, or a folded chain of them. */
struct path_step {
    char *text; /* "Cache", "Node x 5,000", "(Entry -> Link) x 200" or "... 70 more objects" */
    char *edge; /* the reference that leads to its first object; may be empty */
    uint64_t objects;
    bool is_guess; /* a reference to one of its objects is a conservative guess */
};

/* One object, or siblings in the dominator tree. */
struct retainer {
    char *title; /* "Cache", "5,000 x Node" or "12 objects of several types" */
    char *type;  /* of the largest sibling */
    uint64_t id; /* likewise; DevTools shows it after "@" */
    uint64_t siblings;
    struct amount retained;                          /* the siblings included */
    struct amount matching;                          /* the part of that which has the type asked for */
    struct holding holdings[RETAINER_MOST_HOLDINGS]; /* largest first */
    size_t holding_count;

    char *root;      /* "leak_list" */
    char *root_kind; /* "Globals"; may be empty */
    /* From below the root to the largest sibling, or to one of its objects of the type asked for. */
    struct path_step steps[RETAINER_MOST_STEPS];
    size_t step_count;
    bool is_guess;  /* every path hangs on a conservative guess */
    bool is_shared; /* other roots reach it too */
};

struct retainers {
    struct amount reachable, unreachable;
    struct amount matching; /* reachable, and of the type asked for */
    char **matching_types;
    size_t matching_type_count;
    struct retainer *entries; /* largest first */
    size_t count;
    size_t omitted; /* by the limit */
};

struct retainers_request {
    const char *path; /* "-" is standard input */
    const char *type; /* NULL for all objects */
    size_t limit;
    bool shows_progress; /* on standard error, if that is a terminal */
};

/* NULL if the dump cannot be read or lacks the type. `*error` is then a message for the caller to free. */
struct retainers *retainers_find(const struct retainers_request *request, char **error);
void retainers_free(struct retainers *retainers);
