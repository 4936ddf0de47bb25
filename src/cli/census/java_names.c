#include "cli/census/java_names.h"

#include <string.h>

static bool begins_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

bool java_name_can_leak(const char *name)
{
    return !begins_with(name, "jdk.internal.vm.Filler") && !begins_with(name, "(other");
}

bool java_name_is_of_application(const char *name)
{
    static const char *const foreign[] = {"java.", "javax.", "jdk.", "sun.",  "com.sun.", "boolean[", "byte[",
                                          "char[", "short[", "int[", "long[", "float[",   "double[",  "("};
    name = java_name_of_statics(name) ?: name;
    for (size_t index = 0; index < sizeof foreign / sizeof *foreign; index++)
        if (begins_with(name, foreign[index]))
            return false;
    return true;
}

const char *java_name_of_statics(const char *name)
{
    static const char prefix[] = "static ";
    return begins_with(name, prefix) ? name + strlen(prefix) : NULL;
}
