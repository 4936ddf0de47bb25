#include "jvm/hotspot/flag_list.h"

#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/flags.h"
#include "jvm/hotspot/tables.h"

#include <stdio.h>

enum {
    /* Before it, a flag's type is a name. */
    FIRST_RELEASE_WITH_TYPE_NUMBERS = 16,
    ORIGIN_MASK = 15,
};

/* In the order of the JVM's numbers. */
enum flag_type {
    FLAG_BOOL,
    FLAG_INT,
    FLAG_UINT,
    FLAG_INTX,
    FLAG_UINTX,
    FLAG_UINT64,
    FLAG_SIZE,
    FLAG_DOUBLE,
    FLAG_TEXT,
    FLAG_TEXTS,
    FLAG_TYPES,
};

static enum flag_type type_at(const char *flag, size_t offset)
{
    static const char names[FLAG_TYPES][sizeof "ccstrlist"] = {
        "bool", "int", "uint", "intx", "uintx", "uint64_t", "size_t", "double", "ccstr", "ccstrlist"};
    if (jvm_collector.release >= FIRST_RELEASE_WITH_TYPE_NUMBERS)
        return FIELD_AT(int, flag, offset);
    enum flag_type type = 0;
    while (type < FLAG_TYPES && strcmp(names[type], (const char *)FIELD_AT(uintptr_t, flag, offset)) != 0)
        type++;
    return type;
}

/* A command may hold a secret. */
static const char *text_of(const char *name, const char *const *value)
{
    bool is_command = strcmp(name, "OnError") == 0 || strcmp(name, "OnOutOfMemoryError") == 0;
    return is_command ? "(left out)" : *value ?: "";
}

static void add_setting(const char *name, enum flag_type type, const void *value, struct bytes *out)
{
    char number[32] = "?";
    if (type == FLAG_INT || type == FLAG_INTX)
        (void)snprintf(number, sizeof number, "%ld",
                       type == FLAG_INT ? *(const int *)value : *(const long *)value);
    else if (type == FLAG_DOUBLE)
        (void)snprintf(number, sizeof number, "%g", *(const double *)value);
    else if (type >= FLAG_UINT && type <= FLAG_SIZE)
        (void)snprintf(number, sizeof number, "%lu",
                       type == FLAG_UINT ? *(const unsigned *)value : *(const uint64_t *)value);
    if (type == FLAG_BOOL)
        bytes_print(out, "-XX:%s%s", *(const bool *)value ? "+" : "-", name);
    else
        bytes_print(out, "-XX:%s=%s", name,
                    type == FLAG_TEXT || type == FLAG_TEXTS ? text_of(name, value) : number);
}

static const void *_Atomic borrowed;

void flag_list_note_borrowed(const bool *flag)
{
    borrowed = flag;
}

void flag_list_describe(struct bytes *out)
{
    static const char *const origins[ORIGIN_MASK + 1] = {NULL,     "command line", "environment",
                                                         "file",   "management",   "ergonomics",
                                                         "attach", "the JVM",      "the runtime image"};
    const char *missing = jvm_collector.release ? NULL : "its release";
    struct flag_table table = flags_table(&missing);
    size_t type_offset = tables_offset("JVMFlag::_type", &missing);
    size_t origin_offset = tables_offset("JVMFlag::_flags", &missing);
    if (missing)
        bytes_print(out, "This JVM does not export its flags.\n");
    for (size_t index = 0; !missing && index < table.count; index++) {
        const char *flag = table.first + index * table.stride;
        const char *name = (const char *)FIELD_AT(uintptr_t, flag, table.name_offset);
        const char *origin = origins[FIELD_AT(unsigned, flag, origin_offset) & ORIGIN_MASK];
        if (!name || !origin)
            continue;
        const void *value = (const void *)FIELD_AT(uintptr_t, flag, table.address_offset);
        add_setting(name, type_at(flag, type_offset), value == borrowed ? &(const bool){true} : value, out);
        bytes_print(out, "  # %s\n", origin);
    }
}
