/* Naming Boehm's objects, which have no header: by the program's classifier, else by a recogniser, else by
 * kind and size. Everything needs the collector lock. */
#pragma once

#include "heap/space.h"
#include "trace/classes.h"

#include <lucidgc/census.h>

struct naming {
    bool has_guile;
    bool has_cxx;
    uint64_t module_changes; /* that the two above are as of */
    lgc_classifier classifier;
    void *classifier_data;
};

INTERNAL struct naming naming;

void classes_start(void);

/* Looks at which libraries are loaded. */
void classes_review(void);

/* Whether a recogniser wants the first word of the span's objects. */
bool word_matters(const struct span *span);
/* For an object of the span that begins with this word, classifier aside. */
object_class class_by_word(uintptr_t word, const struct span *span);
object_class class_of_cell(const void *cell, const struct span *span);
