#include "os/demangle.h"

bool os_demangle(const char *mangled, bool is_type, char *result, size_t capacity)
{
    (void)mangled;
    (void)is_type;
    (void)result;
    (void)capacity;
    return false;
}
