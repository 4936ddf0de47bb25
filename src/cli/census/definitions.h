/* A JVM's census by class and loader. Several loaders may each define a class of one name. */
#pragma once

#include "cli/census/history.h"

/* The texts are labels (labels.h). */
struct definition {
    const char *name, *loader;
    struct amount amount;
};

/* All zero when empty. */
struct definitions {
    size_t count, capacity;
    struct definition *all;
};

void definitions_add(struct definitions *definitions, struct definition definition);
void definitions_copy(struct definitions *copy, const struct definitions *original);
void definitions_clear(struct definitions *definitions);
/* After the last addition, and before the functions below. */
void definitions_finish(struct definitions *definitions);

/* A part of the list, the largest first. It is not to be cleared. */
struct definitions definitions_named(const struct definitions *definitions, const char *name);
size_t definitions_loader_count(const struct definitions *definitions);

struct json_object *definitions_json(struct definitions definitions);
