/* Where a record of the HotSpot agent names a type, one text holds both the class and its loader: the class
 * as the JVM spells it ("java/lang/String", "[B") and then, unless the loader is the bootstrap one, the mark
 * and the loader ("app", "platform", "plugins @1b6d3586"). */
#pragma once

#include <string.h>

/* No class's name can hold it. */
#define JAVA_LOADER_MARK '.'

static inline size_t java_name_class_bytes(const char *name)
{
    return (size_t)(strchrnul(name, JAVA_LOADER_MARK) - name);
}

static inline const char *java_name_loader(const char *name)
{
    const char *mark = strchr(name, JAVA_LOADER_MARK);
    return mark ? mark + 1 : "bootstrap";
}
