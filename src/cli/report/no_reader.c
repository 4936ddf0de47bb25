/* Stands in until cli/why has the reader of dumps. */
#include "cli/command.h"
#include "cli/why/retainers.h"

__attribute__((weak)) struct retainers *retainers_find(const struct retainers_request *request, char **error)
{
    *error = formatted("%s: this build has no reader for dumps", request->path);
    return NULL;
}

__attribute__((weak)) void retainers_free(struct retainers *retainers)
{
    (void)retainers;
}
