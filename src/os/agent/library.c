#include "os/agent/library.h"

#include <dlfcn.h>
#include <stddef.h>

void *os_library_symbol(const void *inside, const char *name)
{
    Dl_info place;
    void *library = dladdr(inside, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *symbol = dlsym(library ?: RTLD_DEFAULT, name);
    if (library)
        dlclose(library);
    return symbol;
}
