#include "os/symbols/elf_module.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

bool elf_module_find(uintptr_t address, struct elf_module *module)
{
#if __GLIBC_PREREQ(2, 35)
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0 || !found.dlfo_link_map)
        return false;
    *module = (struct elf_module){found.dlfo_link_map, (uintptr_t)found.dlfo_map_start,
                                  (uintptr_t)found.dlfo_map_end, found.dlfo_eh_frame};
    return true;
#else
    (void)address;
    (void)module;
    return false;
#endif
}

bool elf_module_is_program(const struct elf_module *module)
{
    struct elf_module program;
    return elf_module_find(getauxval(AT_ENTRY), &program) && program.map == module->map;
}

/* dlopen appends to the loader's list, so all that precedes the loader itself came with the program, and that
 * part of the list never changes. */
bool elf_module_is_permanent(const struct elf_module *module)
{
    struct elf_module loader;
    if (!elf_module_find(getauxval(AT_BASE), &loader))
        return elf_module_is_program(module);
    for (const struct link_map *map = loader.map; map; map = map->l_prev)
        if (map == module->map)
            return true;
    return false;
}
