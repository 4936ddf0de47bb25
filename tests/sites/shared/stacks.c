/* Native frames, a runtime's own, and programs with more stacks than can be kept. */
#include "sites/harness/sites.h"

#include <stdio.h>
#include <string.h>

static char procedure[32];
static unsigned line;

static size_t supply_frames(lgc_site_frame *frames, size_t capacity, void *file)
{
    assert_true(capacity >= 2);
    frames[0] = (lgc_site_frame){.function = procedure, .file = file, .line = line};
    frames[1].function = "top level";
    return 2;
}

SITE void interpret(const char *name, size_t bytes)
{
    (void)snprintf(procedure, sizeof procedure, "%s", name);
    make_garbage(bytes, SMALL_BYTES);
}

static void check_frames(const lgc_site *site, void *data)
{
    (void)data;
    lgc_site_frame inner = lgc_site_frame_at(site, 0);
    assert_string_equal(inner.file, "lists.scm");
    assert_int_equal(inner.line, 7);
    assert_string_equal(lgc_site_frame_at(site, 1).function, "top level");
    assert_null(lgc_site_frame_at(site, 1).file);
    assert_contains(lgc_site_frame_at(site, 2).module, "sites_");
    assert_false(site->is_truncated);
}

TEST_UNDER(ANY_POLICY, a_runtime_s_frames_are_copied_and_come_first)
{
    start(SAMPLING);
    line = 7;
    lgc_set_frame_source(supply_frames, "lists.scm");
    interpret("append", 4 * MIB);
    interpret("reverse", 8 * MIB);
    lgc_visit_sites(check_frames, NULL);
    lgc_set_frame_source(NULL, NULL);
    interpret("append", 4 * MIB);
    assert_estimates(sum_of("append").allocated_bytes, 4 * MIB);
    assert_estimates(sum_of("reverse").allocated_bytes, 8 * MIB);
    assert_estimates(sum_of("interpret").allocated_bytes, 16 * MIB);
}

static size_t supply_unique_frames(lgc_site_frame *frames, size_t capacity, void *data)
{
    (void)data;
    line++;
    for (size_t i = 0; i < capacity; i++)
        frames[i] =
            (lgc_site_frame){.function = i ? "caller" : procedure, .line = i ? line >> (i - 1) % 32 & 1 : 0};
    return capacity;
}

TEST_UNDER(COLLECTING, a_site_that_comes_after_too_many_stacks_still_has_its_name)
{
    start("sites,sample-interval=64");
    lgc_set_frame_source(supply_unique_frames, NULL);
    interpret("early", 16 * MIB);
    interpret("late", 4 * MIB);
    assert_true(sum_of("early").sites < line / 4);
    assert_estimates(sum_of("late").allocated_bytes, 4 * MIB);
}
