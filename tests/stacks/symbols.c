/* Names, against nm and addr2line, and while files change under the process. */
#include "plugins.h"
#include "probe.h"

#include "os/memory.h"
#include "support/assertions.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct os_stack stack;

static NOINLINE void capture(void)
{
    probe_capture(&stack, OS_MOST_FRAMES);
    KEEP_FRAME();
}

static const char *or_none(const char *function)
{
    return function ? function : "none";
}

#define assert_function(address, name) assert_string_equal(or_none(probe_symbol_for(address).function), name)
#define assert_plugin_functions(local, exported)                                                             \
    (assert_function(stack.frames[1], local), assert_function(stack.frames[2], exported))

static void the_programs_frames_are_named_as_addr2line_names_them(void **state)
{
    (void)state;
    capture();
    const char *expected[] = {"capture", __func__};
    for (size_t i = 0; i < 2; i++) {
        struct os_symbol symbol = probe_symbol_for(stack.frames[i]);
        assert_string_equal(symbol.module, program_invocation_short_name);
        assert_string_equal(or_none(symbol.function), expected[i]);
        char command[128], name[128];
        (void)snprintf(command, sizeof command, "addr2line -f -e /proc/%d/exe %lx", getpid(),
                       symbol.offset - 1);
        FILE *output = popen(command, "r");
        assert_int_equal(fscanf(output, "%127s", name), 1);
        pclose(output);
        assert_string_equal(name, expected[i]);
    }
}

static struct listed {
    uintptr_t start, bytes;
    char name[128];
} listed[16384];

static size_t list_functions(const char *options, const char *path)
{
    char line[PATH_MAX], type;
    (void)snprintf(line, sizeof line, "nm -S --defined-only %s '%s'", options, path);
    FILE *output = popen(line, "r");
    size_t count = 0;
    while (count < sizeof listed / sizeof *listed && fgets(line, sizeof line, output)) {
        struct listed *next = &listed[count];
        count += sscanf(line, "%lx %lx %c %127[^@\n]", &next->start, &next->bytes, &type, next->name) == 4 &&
                 strchr("tTWi", type);
    }
    pclose(output);
    return count;
}

/* Any alias will do. */
static bool is_as_listed(size_t count, uintptr_t offset, const char *name)
{
    bool is_covered = false;
    for (size_t i = 0; i < count; i++) {
        if (offset - listed[i].start >= listed[i].bytes)
            continue;
        if (name && strncmp(name, listed[i].name, strcspn(name, "@")) == 0)
            return true;
        is_covered = true;
    }
    return !is_covered && !name;
}

static void compare_with_nm(const struct link_map *map, const char *options, const char *path)
{
    size_t count = list_functions(options, path);
    assert_at_least(count, 10);
    for (size_t i = 0; i < count; i++) {
        uintptr_t end = listed[i].start + listed[i].bytes, offsets[] = {listed[i].start, end - 1, end};
        for (size_t j = 0; j < 3; j++) {
            struct os_symbol symbol = probe_symbol_for(map->l_addr + offsets[j] + 1);
            if (!is_as_listed(count, offsets[j], symbol.function))
                fail_msg("%s+%lx is not in %s", path, offsets[j], or_none(symbol.function));
        }
    }
}

static const struct link_map *map_of(const char *library)
{
    struct link_map *map;
    assert_int_equal(dlinfo(dlopen(library, RTLD_NOW | RTLD_NOLOAD), RTLD_DI_LINKMAP, &map), 0);
    return map;
}

/* Debian's libc6-dbg, if it is installed. */
static bool find_debug_file(const char *library, char path[PATH_MAX])
{
    char command[PATH_MAX], id[128] = "";
    (void)snprintf(command, sizeof command, "readelf -n '%s' | sed -n 's/.*Build ID://p'", library);
    FILE *output = popen(command, "r");
    bool has_id = fscanf(output, "%127s", id) == 1;
    pclose(output);
    (void)snprintf(path, PATH_MAX, "/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
    return has_id && access(path, R_OK) == 0;
}

/* libc has more functions than the cache has room for. */
static void every_function_begins_and_ends_where_nm_says(void **state)
{
    (void)state;
    char program[64];
    (void)snprintf(program, sizeof program, "/proc/%d/exe", getpid());
    compare_with_nm(map_of(NULL), "", program);
    const struct link_map *libc = map_of("libc.so.6");
    char debug_file[PATH_MAX];
    if (find_debug_file(libc->l_name, debug_file))
        compare_with_nm(libc, "", debug_file);
    else
        compare_with_nm(libc, list_functions("--quiet", libc->l_name) ? "" : "-D", libc->l_name);
}

static void the_kernels_library_has_names_without_a_file(void **state)
{
    (void)state;
    void *library = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
    if (!library)
        skip();
    struct os_symbol symbol = probe_symbol_for((uintptr_t)dlsym(library, "__vdso_time") + 1);
    assert_string_equal(symbol.module, "linux-vdso.so.1");
    assert_contains(or_none(symbol.function), "time");
}

static void *capture_in_plugin(const char *edition)
{
    struct plugin plugin = load_plugin(edition);
    plugin.call(capture);
    return plugin.handle;
}

static void a_stripped_function_does_not_get_its_neighbours_name(void **state)
{
    (void)state;
    void *handle = capture_in_plugin("stripped");
    assert_plugin_functions("none", "exported_old");
    assert_string_equal(probe_symbol_for(stack.frames[1]).module, PLUGIN_FILE);
    dlclose(handle);
}

static void a_library_does_not_get_the_names_of_the_one_it_replaced(void **state)
{
    (void)state;
    static const char *const editions[] = {"old", "new", "old_without_id", "new_without_id"};
    for (size_t i = 0; i < 4; i++) {
        void *handle = capture_in_plugin(editions[i]);
        assert_plugin_functions(i % 2 ? "local_new" : "local_old", i % 2 ? "exported_new" : "exported_old");
        dlclose(handle);
    }
}

static void a_renamed_file_is_followed(void **state)
{
    (void)state;
    void *handle = capture_in_plugin("old_without_id");
    assert_int_equal(rename(PLUGIN_FILE, "moved.so"), 0);
    install_plugin("new_without_id");
    assert_plugin_functions("local_old", "exported_old");
    unlink("moved.so");
    dlclose(handle);
}

static void replace(void)
{
    install_plugin("new");
}

static void replace_without_id(void)
{
    install_plugin("new_without_id");
}

static void delete_file(void)
{
    assert_int_equal(unlink(PLUGIN_FILE), 0);
}

static void replace_with_pipe(void)
{
    delete_file();
    assert_int_equal(mkfifo(PLUGIN_FILE, 0600), 0);
}

static void cut_off_the_sections(void)
{
    struct stat file;
    assert_int_equal(stat(PLUGIN_FILE, &file), 0);
    assert_int_equal(truncate(PLUGIN_FILE, file.st_size - 100), 0);
}

static void a_file_that_is_gone_leaves_the_exported_names(void **state)
{
    (void)state;
    void (*const changes[])(void) = {replace, replace_without_id, delete_file, replace_with_pipe,
                                     cut_off_the_sections};
    for (size_t i = 0; i < 10; i++) {
        void *handle = capture_in_plugin(i % 2 ? "old" : "old_without_id");
        changes[i / 2]();
        assert_plugin_functions("none", "exported_old");
        dlclose(handle);
    }
}

static void name_after_truncation(void)
{
    capture_in_plugin("old");
    for (off_t pages = 2; pages >= 0; pages--) {
        assert_int_equal(truncate(PLUGIN_FILE, pages * OS_PAGE_BYTES), 0);
        assert_plugin_functions("none", "none");
        assert_string_equal(probe_symbol_for(stack.frames[1]).module, PLUGIN_FILE);
    }
}

static void name_after_overwriting(void)
{
    capture_in_plugin("old");
    overwrite_plugin("new");
    assert_plugin_functions("none", "none");
}

/* The loader itself would not survive closing these. */
static void a_file_that_was_changed_in_place_gives_no_names(void **state)
{
    (void)state;
    run_in_child(name_after_truncation);
    run_in_child(name_after_overwriting);
}

static void damaged_sections_and_symbols_do_no_harm(void **state)
{
    (void)state;
    for (int round = 0; round < 300; round++) {
        void *handle = capture_in_plugin("old");
        int file = open(PLUGIN_FILE, O_RDWR);
        Elf64_Ehdr header;
        assert_int_equal(read(file, &header, sizeof header), sizeof header);
        /* The symbols and their names lie just before the section headers. */
        size_t start = header.e_shoff - 512, bytes = 512 + header.e_shnum * sizeof(Elf64_Shdr);
        for (int i = 0; i < 100; i++)
            assert_int_equal(pwrite(file, &(char){(char)random()}, 1, start + random() % bytes), 1);
        close(file);
        assert_string_equal(probe_symbol_for(stack.frames[1]).module, PLUGIN_FILE);
        dlclose(handle);
    }
}

static void *name_while_cancelled(void *kept_errno)
{
    pthread_cancel(pthread_self());
    errno = EDOM;
    capture();
    bool is_named = probe_symbol_for((uintptr_t)name_while_cancelled + 2).function;
    *(bool *)kept_errno = is_named && errno == EDOM;
    return NULL;
}

static void a_lookup_leaves_no_trace_and_is_no_cancellation_point(void **state)
{
    (void)state;
    int lowest_free = dup(STDERR_FILENO);
    close(lowest_free);
    bool kept_errno = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, name_while_cancelled, &kept_errno), 0);
    pthread_join(thread, NULL);
    assert_true(kept_errno);
    assert_int_equal(fcntl(lowest_free, F_GETFD), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_programs_frames_are_named_as_addr2line_names_them),
        cmocka_unit_test(every_function_begins_and_ends_where_nm_says),
        cmocka_unit_test(the_kernels_library_has_names_without_a_file),
        cmocka_unit_test(a_stripped_function_does_not_get_its_neighbours_name),
        cmocka_unit_test(a_library_does_not_get_the_names_of_the_one_it_replaced),
        cmocka_unit_test(a_renamed_file_is_followed),
        cmocka_unit_test(a_file_that_is_gone_leaves_the_exported_names),
        cmocka_unit_test(a_file_that_was_changed_in_place_gives_no_names),
        cmocka_unit_test(damaged_sections_and_symbols_do_no_harm),
        cmocka_unit_test(a_lookup_leaves_no_trace_and_is_no_cancellation_point),
    };
    return cmocka_run_group_tests(tests, enter_plugin_folder, remove_plugin_folder);
}
