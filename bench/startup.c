/* The smallest client: it allocates a few objects and exits.
 * With --status it then prints the kernel's account of the process. The peak memory that wait4 reports is
 * of no use here, because it includes what the parent held before the exec. */
#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Several size classes, so that a cost paid for each class shows. */
static const size_t SIZES_BYTES[] = {16, 24, 40, 64, 100, 256, 1000};

static int print_status(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) {
        perror("startup: /proc/self/status");
        return EXIT_FAILURE;
    }
    for (int character = getc(status); character != EOF; character = getc(status))
        putchar(character);
    fclose(status);
    return EXIT_SUCCESS;
}

int main(int argument_count, char **arguments)
{
    GC_INIT();
    for (size_t index = 0; index < sizeof SIZES_BYTES / sizeof SIZES_BYTES[0]; index++) {
        void *volatile *object = GC_malloc(SIZES_BYTES[index]);
        volatile char *text = GC_malloc_atomic(SIZES_BYTES[index]);
        if (!object || !text) {
            fputs("startup: out of memory\n", stderr);
            return EXIT_FAILURE;
        }
        text[0] = '\0';
        object[0] = (void *)text;
    }
    if (argument_count > 1 && strcmp(arguments[1], "--status") == 0)
        return print_status();
    return EXIT_SUCCESS;
}
