/* What can tell an object's type from its first word. Each may be shown any word, and reads nothing that it
 * has not found to be there. All need the collector lock. */
#pragma once

#include "heap/space.h"
#include "trace/classes.h"

/* An answer for "not mine". */
#define NO_CLASS UINT32_MAX

/* Guile 3's objects: recogniser_guile.c. */

bool guile_is_library(const char *module);
object_class guile_class(uintptr_t word, const struct span *span);
/* Whether the word makes no difference. */
bool guile_knows_by_span(const struct span *span);
/* Once a cycle may have freed the types of structs. */
void guile_forget_structs(void);

enum {
    GUILE_TAG_MASK = 0x7F,
    GUILE_COMMON_TAG_COUNT = 6,
};

INTERNAL const uint8_t guile_common_tags[GUILE_COMMON_TAG_COUNT];

static inline bool guile_is_tag(uintptr_t word)
{
    return word & 1;
}

/* C++ objects with virtual functions: recogniser_cxx.c. */

bool cxx_is_library(const char *module);
/* Forgets all modules, and then learns where tables of virtual functions can lie. */
void cxx_forget_modules(void);
void cxx_add_constants(const char *start, const char *end);
object_class cxx_class(uintptr_t word);

struct address_range {
    uintptr_t start;
    uintptr_t end;
};

/* In address order. */
size_t cxx_constants(const struct address_range **ranges);
