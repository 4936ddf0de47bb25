#include "observe/output.h"

static int open_file(struct output *output)
{
    (void)output;
    return 0;
}

static void nothing(struct output *output)
{
    (void)output;
}

static void notify(struct output *output, const struct event *event)
{
    (void)output;
    (void)event;
}

static void release(struct output *output, bool is_own)
{
    (void)output;
    (void)is_own;
}

const struct output_format pprof_format = {
    sizeof(struct output), OS_FILE_APPENDED, open_file, nothing, notify, nothing, release};
