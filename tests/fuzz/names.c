/* A mangled name, as a symbol's and as a type's. */
#include "harness.h"
#include "os/demangle/demangle.h"

#include <stdlib.h>
#include <string.h>

static void demangle(const char *name, bool is_type)
{
    static char result[8192];
    if (!os_demangle(name, is_type, result, sizeof result))
        return;
    harness_has_accepted = true;
    size_t length = strnlen(result, sizeof result);
    REQUIRE(length < sizeof result);
    char *too_small = malloc(length / 2 + 1);
    REQUIRE(too_small && (!length || !os_demangle(name, is_type, too_small, length / 2 + length % 2)));
    free(too_small);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    char *name = harness_text(data, bytes);
    demangle(name, false);
    demangle(name, true);
    free(name);
    return 0;
}
