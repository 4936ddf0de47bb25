/* What the collector prints, and where. The wording of dumps is free, so only their facts are checked. */
#include "support/finalization.h"
#include "support/test.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Exported, but in no header. */
void GC_printf(const char *format, ...);
void GC_err_printf(const char *format, ...);
void GC_log_printf(const char *format, ...);

static const char *redirect(int descriptor)
{
    const char *path = scratch_file();
    assert_int_equal(dup2(open(path, O_WRONLY), descriptor), descriptor);
    return path;
}

TEST(the_print_functions_format_onto_their_own_descriptors)
{
    const int log_descriptor = 100;
    const char *log = redirect(log_descriptor);
    const char *output = redirect(STDOUT_FILENO);
    int saved_errors = dup(STDERR_FILENO);
    const char *errors = redirect(STDERR_FILENO);
    GC_set_log_fd(log_descriptor);
    GC_printf("%s %d", "output", 1);
    GC_err_printf("%s %5lu", "error", 2UL);
    GC_log_printf("%s %#x", "log", 3);
    dup2(saved_errors, STDERR_FILENO);
    assert_string_equal(read_file(output), "output 1");
    assert_string_equal(read_file(errors), "error     2");
    assert_string_equal(read_file(log), "log 0x3");
}

SCENARIO(warn_twice)
{
    GC_init();
    GC_get_warn_proc()("heard %lu\n", 7);
    GC_ignore_warn_proc("ignored %lu\n", 8);
}

COLD_TEST(the_default_warning_procedure_prints_and_the_ignoring_one_does_not)
{
    assert_string_equal(output_of(warn_twice, ""), "heard 7\n");
    assert_contains(output_of(warn_twice, "GC_PRINT_STATS=1"), "ignored 8");
}

TEST(dumps_describe_the_heap_on_standard_output)
{
    void (*const dumps[])(void) = {GC_dump, GC_dump_regions};
    make_garbage(MIB);
    for (size_t i = 0; i < COUNT_OF(dumps); i++) {
        const char *path = redirect(STDOUT_FILENO);
        dumps[i]();
        assert_string_not_equal(read_file(path), "");
    }
}

TEST(a_named_dump_shows_its_name)
{
    const char *path = redirect(STDOUT_FILENO);
    GC_dump_named("before-the-storm");
    assert_contains(read_file(path), "before-the-storm");
}

static void assert_mentions(const char *text, const void *address)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%p", address);
    assert_contains(text, digits);
}

TEST(the_finalization_dump_lists_objects_and_links)
{
    static size_t finalized;
    static void *link;
    void *object = counted_object(GC_register_finalizer, &finalized);
    GC_general_register_disappearing_link(&link, GC_malloc(8));
    const char *path = redirect(STDOUT_FILENO);
    GC_dump_finalization();
    assert_mentions(read_file(path), object);
    assert_mentions(read_file(path), &link);
}

TEST(print_free_list_shows_a_freed_object)
{
    void *object = GC_malloc(1000);
    size_t granules = GC_size(object) / GC_GRANULE_BYTES;
    GC_free(object);
    const char *path = redirect(STDOUT_FILENO);
    GC_print_free_list(GC_I_NORMAL, granules);
    assert_mentions(read_file(path), object);
}
