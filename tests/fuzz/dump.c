/* A heap dump, through why and the report. FUZZ_RECORDING names a recording in which "session" leaks. */
#include "cli/report/report.h"
#include "cli/why/why.h"
#include "harness.h"
#include "in_process.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct harness_file file;

static const struct invocation questions[] = {
    {&why_command, OUTPUT_JSON, {"--json", "--limit", "30"}},
    {&why_command, OUTPUT_TEXT, {0}},
    {&why_command, OUTPUT_TEXT, {"session"}},
    {&why_command, OUTPUT_JSON, {"s", "--json", "--limit", "2"}},
};

static const struct invocation report = {&report_command, OUTPUT_OTHER, {"--dump", file.path}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    harness_file_fill(&file, data, bytes);
    harness_has_accepted = false;
    in_process_run(questions, file.path);
    if (!harness_has_accepted)
        return 0;
    for (size_t index = 1; index < COUNT_OF(questions); index++)
        in_process_run(&questions[index], file.path);
    /* The report takes longer than all those together. */
    if (harness_hash(data, bytes) % 4 && !harness_is_replaying)
        return 0;
    REQUIRE(getenv("FUZZ_RECORDING"));
    harness_has_accepted = false;
    in_process_run(&report, getenv("FUZZ_RECORDING"));
    REQUIRE(harness_has_accepted);
    return 0;
}

struct stretch {
    size_t start, end;
};

/* The first after `from`, or an empty one. */
static struct stretch number_after(const uint8_t *data, size_t bytes, size_t from)
{
    while (from < bytes && isdigit(data[from]))
        from++;
    while (from < bytes && !isdigit(data[from]))
        from++;
    struct stretch number = {from, from};
    while (number.end < bytes && isdigit(data[number.end]))
        number.end++;
    return number;
}

/* Mostly gives a number the value that its column has in another row, which leaves a valid, different graph.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t most_bytes, unsigned seed)
{
    static const char *const extremes[] = {"0", "1", "2147483647", "4294967295", "999999999999999999"};
    srandom(seed);
    if (!bytes || random() % 4 == 0)
        return LLVMFuzzerMutate(data, bytes, most_bytes);
    struct stretch one = number_after(data, bytes, (size_t)random() % bytes), other = one;
    for (long distance = (1 + random() % 8) * (3 + random() % 5); distance > 0; distance--)
        other = number_after(data, bytes, other.end);
    struct stretch source = random() % 2 ? one : other, target = source.start == one.start ? other : one;
    char digits[32];
    if (random() % 8 == 0 || source.start == source.end)
        snprintf(digits, sizeof digits, "%s", extremes[(size_t)random() % COUNT_OF(extremes)]);
    else
        snprintf(digits, sizeof digits, "%.*s", (int)(source.end - source.start), data + source.start);
    size_t length = strlen(digits), new_bytes = bytes + length - (target.end - target.start);
    if (new_bytes > most_bytes)
        return LLVMFuzzerMutate(data, bytes, most_bytes);
    memmove(data + target.start + length, data + target.end, bytes - target.end);
    memcpy(data + target.start, digits, length); // NOLINT(bugprone-not-null-terminated-result)
    return new_bytes;
}
