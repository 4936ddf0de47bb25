/* The library's binary interface, against that of the system's libgc. */
#include "exports/elf_file.h"
#include "support/library.h"
#include "support/suite.h"

/* Runs the check on each export of one library, with its namesake in the other or NULL. The check returns
 * what is wrong or NULL, so that one run lists every fault. */
typedef const char *export_check(const char *name, const Elf64_Sym *symbol, const Elf64_Sym *namesake);

static void check_exports(const char *path, const char *other_path, export_check *check)
{
    struct elf_file file = elf_open(path);
    struct elf_file other = elf_open(other_path);
    size_t checked = 0;
    size_t faults = 0;
    for (size_t i = 0; i < file.symbol_count; i++) {
        const char *name = elf_export_name(&file, &file.symbols[i]);
        if (!name)
            continue;
        checked++;
        const char *fault = check(name, &file.symbols[i], elf_find_export(&other, name));
        if (fault) {
            print_error("%s %s\n", name, fault);
            faults++;
        }
    }
    assert_int_equal(faults, 0);
    assert_at_least(checked, 292); /* As in Debian 12's library. */
}

static const char *check_replacement(const char *name, const Elf64_Sym *boehm, const Elf64_Sym *ours)
{
    (void)name;
    if (!ours)
        return "is missing";
    if (ELF64_ST_TYPE(ours->st_info) != ELF64_ST_TYPE(boehm->st_info))
        return "has another type";
    if (ELF64_ST_VISIBILITY(ours->st_other) != STV_DEFAULT)
        return "cannot be interposed or copied";
    if (ELF64_ST_TYPE(boehm->st_info) == STT_OBJECT && ours->st_size != boehm->st_size)
        return "has another size";
    return NULL;
}

COLD_TEST(every_export_of_boehm_is_here_with_its_type_and_data_size)
{
    check_exports(BOEHM_LIBRARY, tested_library(), check_replacement);
}

static const char *check_public(const char *name, const Elf64_Sym *ours, const Elf64_Sym *boehm)
{
    (void)ours;
    bool is_ours = strncmp(name, "GC_", 3) == 0 || strncmp(name, "lgc_", 4) == 0;
    bool is_linkers = strcmp(name, "_edata") == 0 || strcmp(name, "__bss_start") == 0;
    return boehm || is_ours || is_linkers ? NULL : "is exported but not public";
}

COLD_TEST(nothing_private_is_exported)
{
    check_exports(tested_library(), BOEHM_LIBRARY, check_public);
}

COLD_TEST(the_library_is_named_like_boehms_and_needs_only_libc)
{
    struct elf_file file = elf_open(tested_library());
    const char *soname = "";
    for (const Elf64_Dyn *entry = file.dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_SONAME)
            soname = file.strings + entry->d_un.d_val;
        if (entry->d_tag == DT_NEEDED && strncmp(file.strings + entry->d_un.d_val, "ld-linux", 8) != 0)
            assert_string_equal(file.strings + entry->d_un.d_val, "libc.so.6");
    }
    assert_string_equal(soname, "libgc.so.1");
}

COLD_TEST(symbols_are_unversioned_like_boehms)
{
    for (const Elf64_Dyn *entry = elf_open(tested_library()).dynamic; entry->d_tag != DT_NULL; entry++)
        assert_int_not_equal(entry->d_tag, DT_VERDEF);
}
