#include "boehm/classes.h"

#include "boehm/census.h"
#include "boehm/recogniser.h"
#include "heap/kind.h"
#include "os/modules.h"
#include "policy/collector.h"

#include <stdio.h>

enum {
    /* Large objects are told apart by powers of two. */
    SIZE_NAMES = SIZE_CLASS_COUNT + 64
};

struct naming naming;

static struct {
    uint64_t reviewed_stop;
    object_class (*plain)[SIZE_NAMES];
} classes;

static void note_constants(const char *module, const char *start, const char *end, void *unused)
{
    (void)unused;
    naming.has_guile |= guile_is_library(module);
    naming.has_cxx |= cxx_is_library(module);
    cxx_add_constants(start, end);
}

void classes_review(void)
{
    if (world.stop_depth && classes.reviewed_stop == world.stop_count)
        return;
    if (classes.reviewed_stop != world.stop_count)
        guile_forget_structs();
    classes.reviewed_stop = world.stop_count;
    uint64_t changes = os_module_changes();
    if (changes == naming.module_changes)
        return;
    naming.module_changes = changes;
    naming.has_guile = naming.has_cxx = false;
    cxx_forget_modules();
    os_visit_relocated_constants(note_constants, NULL);
}

static object_class name_plainly(const struct span *span, unsigned power)
{
    static const char kind_names[][sizeof "uncollectable pointer-free"] = {
        "pointer-free", "normal", "uncollectable", "uncollectable pointer-free"};
    char kind[sizeof *kind_names];
    char name[sizeof kind + sizeof " 18446744073709551615-18446744073709551615 KB"];
    if (span->kind < sizeof kind_names / sizeof *kind_names)
        (void)snprintf(kind, sizeof kind, "%s", kind_names[span->kind]);
    else
        (void)snprintf(kind, sizeof kind, "kind %u", span->kind);
    size_t unit_bytes = (size_t)1 << power >= MIB ? MIB : KIB;
    if (span->size_class == SIZE_CLASS_LARGE)
        (void)snprintf(name, sizeof name, "%s %zu-%zu %cB", kind, ((size_t)1 << power) / unit_bytes,
                       ((size_t)2 << power) / unit_bytes, unit_bytes == MIB ? 'M' : 'K');
    else
        (void)snprintf(name, sizeof name, "%s %zu B", kind, span->cell_bytes);
    return class_named(name);
}

static object_class plain_class(const struct span *span)
{
    unsigned power = 63 - (unsigned)__builtin_clzll(span->cell_bytes);
    classes.plain = classes.plain ?: os_map(KIND_LIMIT * sizeof *classes.plain);
    if (!classes.plain)
        return name_plainly(span, power);
    object_class *class =
        &classes.plain[span->kind][span->size_class + (span->size_class == SIZE_CLASS_LARGE ? power : 0)];
    return *class ?: (*class = name_plainly(span, power));
}

bool word_matters(const struct span *span)
{
    return naming.has_guile ? !guile_knows_by_span(span) : naming.has_cxx;
}

object_class class_by_word(uintptr_t word, const struct span *span)
{
    object_class class = naming.has_cxx && word_matters(span) ? cxx_class(word) : NO_CLASS;
    if (class == NO_CLASS && naming.has_guile)
        class = guile_class(word, span);
    return class == NO_CLASS ? plain_class(span) : class;
}

object_class class_of_cell(const void *cell, const struct span *span)
{
    const char *name = naming.classifier
                           ? naming.classifier(cell, span->cell_bytes, span->kind, naming.classifier_data)
                           : NULL;
    if (name)
        return class_named(name);
    /* Reading it would bring in a page that the program may never have touched. */
    return class_by_word(word_matters(span) ? *(const uintptr_t *)cell : 0, span);
}

struct question {
    const void *object;
    object_class class;
};

static void answer(void *context)
{
    struct question *question = context;
    atomic_store_explicit(&collector.awaits_loader, false, memory_order_relaxed);
    classes_review();
    question->class = class_of_cell(question->object, span_of(question->object));
}

/* A library must not be unloaded while its tables are read. With the world stopped, none can be. */
static object_class class_of_object(const void *object)
{
    struct question question = {object, CLASS_OTHER};
    if (world.stop_depth) {
        answer(&question);
    } else if (os_modules_may_be_stuck()) {
        /* Until the next review, no module's tables are read. */
        naming.has_cxx = false;
        naming.module_changes = 0;
        question.class = class_of_cell(object, span_of(object));
    } else {
        atomic_store(&collector.awaits_loader, true);
        os_with_modules_frozen(answer, &question);
    }
    return question.class;
}

void classes_start(void)
{
    class_of = class_of_object;
    census_taker = &boehm_census_taker;
}
