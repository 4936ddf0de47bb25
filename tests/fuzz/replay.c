/* In place of libFuzzer: gives each file to the harness, and fails unless it accepts them all. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool replay(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "r");
    REQUIRE(file && fstat(fileno(file), &status) == 0);
    size_t bytes = (size_t)status.st_size;
    uint8_t *data = malloc(bytes + 1);
    REQUIRE(data && fread(data, 1, bytes, file) == bytes);
    fclose(file);
    harness_has_accepted = false;
    LLVMFuzzerTestOneInput(data, bytes);
    free(data);
    return harness_has_accepted;
}

/* Only the harnesses' mutators call it, and nothing here calls them. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t bytes, size_t most_bytes)
{
    (void)data;
    return bytes < most_bytes ? bytes : most_bytes;
}

int main(int count, char **arguments)
{
    int status = EXIT_SUCCESS;
    harness_is_replaying = true;
    for (int index = 1; index < count; index++) {
        if (!replay(arguments[index])) {
            dprintf(STDERR_FILENO, "%s was refused\n", arguments[index]);
            status = EXIT_FAILURE;
        }
    }
    return status;
}
