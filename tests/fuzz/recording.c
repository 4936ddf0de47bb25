/* A recording or an incident archive, through each command that reads one. */
#include "cli/census/commands.h"
#include "cli/reading/convert.h"
#include "cli/reading/summary.h"
#include "cli/report/report.h"
#include "harness.h"
#include "in_process.h"

static struct harness_file file;

static const struct invocation invocations[] = {
    {&report_command, OUTPUT_OTHER, {0}},
    {&summary_command, OUTPUT_TEXT, {0}},
    {&summary_command, OUTPUT_JSON, {"--json"}},
    {&convert_command, OUTPUT_JSON, {"--to", "trace"}},
    {&convert_command, OUTPUT_OTHER, {"--to", "csv"}},
    {&top_command, OUTPUT_TEXT, {"--references"}},
    {&top_command, OUTPUT_TEXT, {"--by", "growth", "--loaders", "--limit", "3"}},
    {&top_command, OUTPUT_JSON, {"--by", "count", "--match", "*e*", "--json"}},
    {&top_command, OUTPUT_JSON, {"--by", "growth", "--loaders", "--json"}},
    {&top_command, OUTPUT_TEXT, {"--sites", "--limit", "3"}},
    {&top_command, OUTPUT_JSON, {"--sites", "--by", "count", "--json"}},
    {&diff_command, OUTPUT_TEXT, {"--limit", "3"}},
    {&diff_command, OUTPUT_TEXT, {"--from", "2", "--by", "count", "--loaders"}},
    {&diff_command, OUTPUT_JSON, {file.path, "--from", "1", "--by", "growth", "--json"}},
};

/* The first listens to the most events. Many inputs through two commands find more than few through all. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    harness_file_fill(&file, data, bytes);
    size_t chosen = 1 + harness_hash(data, bytes) % (COUNT_OF(invocations) - 1);
    for (size_t index = 0; index < COUNT_OF(invocations); index++)
        if (index == 0 || index == chosen || harness_is_replaying)
            in_process_run(&invocations[index], file.path);
    return 0;
}
