#include "cli/census/wrappers.h"

#include <fnmatch.h>
#include <stddef.h>
#include <string.h>

enum {
    /* The patterns are decided well within this. */
    PLAIN_NAME_BYTES = 256,
};

static const char *const modules[] = {"libgc.so*", "libgccpp.so*", "liblucidgc.so*", NULL};

/* The standard library's containers count, since nobody looks for a leak in std::vector. */
static const char *const functions[] = {
    "GC_*",
    "lgc_*",
    "operator new*",
    "*::operator new*",
    "gc_allocator*",
    "boehmgc::*",
    "traceable_allocator*",
    "std::*",
    "__gnu_cxx::*",
    "malloc",
    "calloc",
    "realloc",
    "strdup",
    "xmalloc",
    "xcalloc",
    "xrealloc",
    "xstrdup",
    "scm_gc_malloc*",
    "scm_gc_calloc",
    "scm_gc_realloc",
    "scm_inline_gc_*",
    NULL,
};

static bool matches(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

/* "std::vector<int>* make<int>(long)" becomes "make". */
static void make_plain(const char *function, char plain[PLAIN_NAME_BYTES])
{
    static const char anonymous[] = "(anonymous namespace)::";
    size_t length = 0, depth = 0;
    plain[0] = '\0';
    for (const char *next = function; *next && length < PLAIN_NAME_BYTES - 1; next++) {
        if (strncmp(next, anonymous, strlen(anonymous)) == 0)
            next += strlen(anonymous) - 1;
        else if (*next == '<')
            depth++;
        else if (depth)
            depth -= *next == '>';
        else if (*next == '(' || strncmp(next, " [", 2) == 0)
            return;
        else if (*next == ' ' && !strstr(plain, "operator"))
            length = 0;
        else
            plain[length++] = *next;
        plain[length] = '\0';
    }
}

bool is_allocator_wrapper(const char *module, const char *function)
{
    char plain[PLAIN_NAME_BYTES];
    make_plain(function, plain);
    return matches(module, modules) || matches(plain, functions);
}
