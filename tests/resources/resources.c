#include "os/resources.h"

#include "os/compiler.h"
#include "os/reader.h"
#include "support/assertions.h"

#include <errno.h>
#include <stdio.h>

struct file {
    const char *path;
    const char *text; /* NULL if there is no descriptor to read it with */
};

static const struct file *files;

#define GIVEN_FILES(...)                                                                                     \
    files = (const struct file[])                                                                            \
    {                                                                                                        \
        __VA_ARGS__,                                                                                         \
        {                                                                                                    \
            NULL, NULL                                                                                       \
        }                                                                                                    \
    }

/* The kernel takes two slashes for one. */
static bool same_path(const char *asked, const char *path)
{
    for (; *asked && *asked == *path; asked++, path++)
        asked += asked[0] == '/' && asked[1] == '/';
    return *asked == *path;
}

bool os_read_lines(const char *path, bool (*visit)(char *line, void *context), void *context)
{
    for (const struct file *file = files; file->path; file++) {
        if (!same_path(path, file->path))
            continue;
        errno = EMFILE;
        if (!file->text)
            return false;
        char text[256];
        (void)snprintf(text, sizeof text, "%s", file->text);
        for (char *rest = text, *line; (line = strsep(&rest, "\n")) && visit(line, context);)
            continue;
        return true;
    }
    errno = ENOENT;
    return false;
}

static void the_least_limit_of_a_group_and_its_ancestors_counts(void **state)
{
    (void)state;
    GIVEN_FILES({"/proc/self/cgroup", "0::/a/b/c"}, {"/sys/fs/cgroup/a/b/c/memory.max", "max"},
                {"/sys/fs/cgroup/a/b/memory.max", "67108864"}, {"/sys/fs/cgroup/a/memory.max", "134217728"});
    assert_int_equal(os_memory_limit_bytes(), 64 * MIB);
}

static void a_throttling_limit_counts_too(void **state)
{
    (void)state;
    GIVEN_FILES({"/proc/self/cgroup", "0::/a"}, {"/sys/fs/cgroup/a/memory.max", "134217728"},
                {"/sys/fs/cgroup/a/memory.high", "33554432"});
    assert_int_equal(os_memory_limit_bytes(), 32 * MIB);
}

static void a_container_finds_its_first_version_limit_at_the_root(void **state)
{
    (void)state;
    GIVEN_FILES({"/proc/self/cgroup", "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1"},
                {"/sys/fs/cgroup/memory/memory.limit_in_bytes", "50331648"});
    assert_int_equal(os_memory_limit_bytes(), 48 * MIB);
}

static void without_a_limit_physical_memory_counts(void **state)
{
    (void)state;
    GIVEN_FILES({"/proc/self/cgroup", "4:memory:/"},
                {"/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712"});
    assert_in_range(os_memory_limit_bytes(), 64 * MIB, MIB << 30);
}

static void a_limit_holds_while_it_cannot_be_read(void **state)
{
    (void)state;
    GIVEN_FILES({"/proc/self/cgroup", "0::/a"}, {"/sys/fs/cgroup/a/memory.max", "33554432"});
    assert_int_equal(os_memory_limit_bytes(), 32 * MIB);
    GIVEN_FILES({"/proc/self/cgroup", NULL});
    assert_int_equal(os_memory_limit_bytes(), 32 * MIB);
    GIVEN_FILES({"/proc/self/cgroup", "0::/a"}, {"/sys/fs/cgroup/a/memory.max", NULL});
    assert_int_equal(os_memory_limit_bytes(), 32 * MIB);
    GIVEN_FILES({"/proc/self/cgroup", "0::/a"}, {"/sys/fs/cgroup/a/memory.max", "67108864"});
    assert_int_equal(os_memory_limit_bytes(), 64 * MIB);
}

static void a_processor_quota_bounds_the_count(void **state)
{
    (void)state;
    GIVEN_FILES({"/proc/self/cgroup", "0::/a"}, {"/sys/fs/cgroup/a/cpu.max", "50000 100000"});
    assert_int_equal(os_cpu_count(), 1);
    GIVEN_FILES({"/proc/self/cgroup", "5:cpu,cpuacct:/"}, {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000"},
                {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"});
    assert_int_equal(os_cpu_count(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_limit_of_a_group_and_its_ancestors_counts),
        cmocka_unit_test(a_throttling_limit_counts_too),
        cmocka_unit_test(a_container_finds_its_first_version_limit_at_the_root),
        cmocka_unit_test(without_a_limit_physical_memory_counts),
        cmocka_unit_test(a_limit_holds_while_it_cannot_be_read),
        cmocka_unit_test(a_processor_quota_bounds_the_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
