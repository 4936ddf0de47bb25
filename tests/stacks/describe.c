/* Loads a library, and prints the function, file and line of each hexadecimal offset in its input. */
#include "probe.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argument_count, char **arguments)
{
    void *library = argument_count == 2 ? dlopen(arguments[1], RTLD_LAZY) : NULL;
    struct link_map *map;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        return 2;
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        struct os_symbol symbol = probe_symbol_for(map->l_addr + strtoul(line, NULL, 16) + 1);
        printf("%s\t%s\t%u\n", symbol.function ?: "", symbol.file ?: "", symbol.line);
    }
    return 0;
}
