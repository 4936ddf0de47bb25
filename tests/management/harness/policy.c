#include "management/harness/policy.h"

#include "management/harness/door.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const char *tested_policy(void)
{
    const char *name = getenv("TESTED_POLICY");
    if (!name) {
        fputs("set TESTED_POLICY to the name of a policy\n", stderr);
        exit(EXIT_FAILURE);
    }
    return name;
}

bool under(enum policy policies)
{
    /* In the order of their bits. */
    static const char *const names[] = {"gencon",      "optthruput", "nogc",
                                        "optavgpause", "balanced",   "metronome"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(tested_policy(), names[i]) == 0)
            return policies >> i & 1;
    return false;
}

void start(const char *options)
{
    door_start(formatted("policy=%s,%s", tested_policy(), options));
}

uint64_t measured_with(const char *options, uint64_t (*measure)(void))
{
    uint64_t *result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(result != MAP_FAILED);
    pid_t child = fork();
    if (child == 0) {
        start(options);
        *result = measure();
        _exit(EXIT_SUCCESS);
    }
    assert_int_equal(wait_for(child), 0);
    return *result;
}

const char *formatted(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&text, format, arguments) >= 0);
    va_end(arguments);
    return text;
}
