#include "api/calls.h"

#include <stdio.h>
#include <string.h>

const char *lgc_version(void)
{
    return LUCIDGC_VERSION;
}

bool refuse_call(lgc_error *error, const char *format, ...)
{
    lgc_error unwanted;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf((error ?: &unwanted)->message, sizeof unwanted.message, format, arguments);
    va_end(arguments);
    if (!error)
        os_print(OS_STANDARD_ERROR, "lucidgc: %s\n", unwanted.message);
    return false;
}

void copy_struct(void *to, size_t to_bytes, const void *from, size_t from_bytes)
{
    size_t shared_bytes = min_size(to_bytes, from_bytes);
    if (to_bytes)
        memset(mempcpy(to, from, shared_bytes), 0, to_bytes - shared_bytes);
}

bool accept_struct(void *ours, size_t our_bytes, const void *theirs, size_t their_bytes, const char *name,
                   lgc_error *error)
{
    copy_struct(ours, our_bytes, theirs ?: "", theirs ? their_bytes : 0);
    for (size_t offset = our_bytes; theirs && offset < their_bytes; offset++)
        if (((const char *)theirs)[offset])
            return refuse_call(error,
                               "this %s sets members that lucidgc %s does not know; use a newer library",
                               name, LUCIDGC_VERSION);
    return true;
}
