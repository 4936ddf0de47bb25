/* Were an object's referrer drawn from all references to its class, and so on upwards, each path would have a
 * likelihood. This takes the likeliest to a class of the application, and goes on from there in the same way.
 * A likelihood never rises along a path, so no path has a cycle. */
#include "cli/census/climbing.h"

#include "cli/census/java_names.h"
#include "cli/census/labels.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A string in a set in a map is this far from the map's owner. */
    MOST_ROUNDS = 10,
};

struct rung {
    const char *name;
    const char *below; /* on the likeliest path to it */
    double likelihood; /* 0 if it has not been reached */
    double incoming;   /* references from other classes */
    bool is_on_path;
};

struct ladder {
    const struct reference_batch *batch;
    struct rung *rungs; /* by the number of a label */
    size_t count;
};

static struct rung *rung_of(const struct ladder *ladder, const char *name)
{
    return &ladder->rungs[label_number(name)];
}

static bool is_usable(const struct reference *reference)
{
    return reference->from != reference->to && reference->count > 0 && java_name_can_leak(reference->from);
}

static void spread_from(const struct ladder *ladder, const char *start)
{
    for (size_t index = 0; index < ladder->count; index++)
        ladder->rungs[index].likelihood = 0;
    rung_of(ladder, start)->likelihood = 1;
    for (int round = 0; round < MOST_ROUNDS; round++)
        for (size_t index = 0; index < ladder->batch->count; index++) {
            const struct reference *reference = &ladder->batch->all[index];
            struct rung *held = rung_of(ladder, reference->to), *holder = rung_of(ladder, reference->from);
            if (held->likelihood == 0 || holder->is_on_path || !is_usable(reference) ||
                (reference->to != start && java_name_is_of_application(reference->to)))
                continue;
            double likelihood = held->likelihood * ((double)reference->count / held->incoming);
            if (likelihood > holder->likelihood)
                *holder = (struct rung){reference->from, reference->to, likelihood, holder->incoming, false};
        }
}

static bool is_static(const char *name)
{
    return java_name_of_statics(name) != NULL;
}

/* Among the rungs that have been reached. NULL if there is none. */
static const struct rung *likeliest(const struct ladder *ladder, bool (*is_wanted)(const char *name))
{
    const struct rung *best = NULL;
    for (const struct rung *rung = ladder->rungs; rung < ladder->rungs + ladder->count; rung++)
        if (rung->likelihood > (best ? best->likelihood : 0) && !rung->is_on_path && is_wanted(rung->name))
            best = rung;
    return best;
}

static struct holder holder_named(const char *name)
{
    if (is_static(name))
        return (struct holder){.name = java_name_of_statics(name), .holding = HOLDING_STATIC};
    return (struct holder){.name = name, .holding = strstr(name, "[]") ? HOLDING_ELEMENT : HOLDING_FIELD};
}

/* False if the path has no room for it. */
static bool extend(struct holder_path *path, const struct ladder *ladder, const struct rung *top)
{
    size_t count = path->count;
    for (const struct rung *rung = top; !rung->is_on_path; rung = rung_of(ladder, rung->below))
        if (++count > HOLDERS_MOST_STEPS)
            return false;
    path->count = count;
    for (struct rung *rung = rung_of(ladder, top->name); !rung->is_on_path;
         rung = rung_of(ladder, rung->below)) {
        path->steps[--count] = holder_named(rung->name);
        rung->is_on_path = true;
    }
    return true;
}

struct holder_path climb_references(const struct reference_batch *batch, const char *type)
{
    struct ladder ladder = {batch, allocated(label_count(), sizeof(struct rung)), label_count()};
    for (size_t index = 0; index < batch->count; index++)
        if (is_usable(&batch->all[index]))
            rung_of(&ladder, batch->all[index].to)->incoming += (double)batch->all[index].count;
    struct holder_path path = {.type = type};
    rung_of(&ladder, type)->is_on_path = true;
    for (const char *end = type; !is_static(end);) {
        spread_from(&ladder, end);
        const struct rung *top = likeliest(&ladder, java_name_is_of_application);
        if (!top && !path.count)
            top = likeliest(&ladder, is_static) ?: likeliest(&ladder, java_name_can_leak);
        if (!top || !extend(&path, &ladder, top))
            break;
        end = top->name;
    }
    free(ladder.rungs);
    return path;
}
