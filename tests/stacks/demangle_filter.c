/* Demangles each line of its input, as `c++filt -i` does; with an argument, as types. */
#include "os/demangle.h"

#include <stdio.h>
#include <string.h>

int main(int argument_count, char **arguments)
{
    (void)arguments;
    static char line[1 << 16], result[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        puts(os_demangle(line, argument_count > 1, result, sizeof result) ? result : line);
    }
    return 0;
}
