#include "jvm/census/filter.h"

#include "jvm/agent.h"
#include "jvm/names.h"
#include "options/text.h"

/* Only "*" and "?" are special, because arrays have brackets. A slash stands for a dot. */
static bool matches(struct text pattern, const char *name)
{
    const char *next = pattern.start, *after_star = NULL, *retry = NULL;
    while (*name) {
        if (next < pattern.end && *next == '*') {
            after_star = ++next;
            retry = name;
        } else if (next < pattern.end && (*next == '?' || (*next == '/' ? '.' : *next) == *name)) {
            next++;
            name++;
        } else if (after_star) {
            next = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    while (next < pattern.end && *next == '*')
        next++;
    return next == pattern.end;
}

static bool matches_any(const char *list, const char *name)
{
    static const char separators[] = ":|,; \t\r\n";
    for (struct text pattern = {list, list};
         *(pattern.start = pattern.end + strspn(pattern.end, separators));) {
        pattern.end = pattern.start + strcspn(pattern.start, separators);
        if (matches(pattern, name))
            return true;
    }
    return false;
}

bool filter_admits(const char *name)
{
    const struct agent_options *options = &agent.options;
    if (!options->include[0] && !options->exclude[0])
        return true;
    char readable[NAMES_READABLE_BYTES];
    names_make_readable(name, readable);
    return (!options->include[0] || matches_any(options->include, readable)) &&
           !matches_any(options->exclude, readable);
}
