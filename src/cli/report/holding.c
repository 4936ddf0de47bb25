#include "cli/report/holding.h"

#include "cli/census/climbing.h"
#include "cli/report/findings.h"

#include <stdlib.h>

static void write_name(FILE *out, const char *name)
{
    fprintf(out, NAME("%s"), spoken(name).text);
}

void holding_explain(const struct types *types, const char *type, struct json_object *finding)
{
    if (types->run.runtime != RUNTIME_AGENT)
        return;
    const struct holder_path *traced = holders_of(&types->holders, type);
    struct holder_path path = traced ? *traced : climb_references(&types->references.last, type);
    if (!path.count)
        return;
    char *words = holder_path_words(&path, write_name);
    if (traced)
        finding_say(finding, "It is %s (%.0f%% of the objects that were traced).", words,
                    100 * path.steps[path.count - 1].share);
    else
        finding_say(finding, "By the references between classes, it is most likely %s.", words);
    free(words);
}
