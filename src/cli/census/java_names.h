/* What the label of a JVM's class says about it. */
#pragma once

#include <stdbool.h>

/* False for the dead space that a JVM fills with objects, and for sums of many classes. */
bool java_name_can_leak(const char *name);

/* Neither the JDK's nor an array of a primitive type. */
bool java_name_is_of_application(const char *name);

/* "p.X" of "static p.X", which stands for the static fields of that class. Otherwise NULL. */
const char *java_name_of_statics(const char *name);
