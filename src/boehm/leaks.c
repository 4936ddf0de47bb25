#include "boehm/leaks.h"

#include "boehm/allocation.h"
#include "boehm/debug.h"
#include "boehm/environment.h"
#include "os/output.h"

static GC_describe_type_fn describers[KIND_LIMIT];
static bool has_reported;

void GC_register_describe_type_fn(int kind, GC_describe_type_fn describe)
{
    describers[kind_checked(kind)] = describe;
}

void leaks_report(const char *what, const void *object, size_t bytes, const char *file, int line)
{
    static const char *const standard_names[] = {"without pointers", "normal", "uncollectable",
                                                 "uncollectable, without pointers"};
    unsigned kind = span_of(object)->kind;
    char description[GC_TYPE_DESCR_LEN + 1] = "of the program's own kind";
    const char *type = kind <= KIND_POINTER_FREE_UNCOLLECTABLE ? standard_names[kind] : description;
    if (describers[kind]) {
        describers[kind]((void *)object, description);
        type = description;
    }
    if (file)
        GC_err_printf("lucidgc: %s object at %p (%s:%d, %zu bytes, %s)\n", what, object, file, line, bytes,
                      type);
    else
        GC_err_printf("lucidgc: %s object at %p (about %zu bytes, %s)\n", what, object, bytes, type);
    has_reported = true;
}

static bool report_leak(void *cell)
{
    if (!debug_report_leak(cell))
        leaks_report("leaked", cell, span_of(cell)->cell_bytes, NULL, 0);
    return false;
}

void leaks_refresh(void)
{
    for (struct kind *kind = kinds.entries; kind < kinds.entries + kinds.count; kind++)
        if (!kind->dispose || kind->dispose == report_leak)
            kind->dispose = GC_find_leak ? report_leak : NULL;
}

void leaks_finish_report(void)
{
    if (has_reported && environment.aborts_on_leak)
        os_fatal("leaked or smashed objects were found, and GC_ABORT_ON_LEAK is set");
}
