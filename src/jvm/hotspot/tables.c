#include "jvm/hotspot/tables.h"

#include "options/text.h"
#include "os/agent/library.h"

#include <stdio.h>
#include <string.h>

/* Each is an array of entries that ends with one without a name. The exports say where its columns are. */
struct table {
    const char *entries;
    size_t stride;
    size_t name;
    size_t value;
};

static struct {
    const void *inside_jvm;
    bool is_whole;
    struct table fields, types, ints, longs;
    size_t field_name, field_is_static, field_address, type_parent;
} tables;

static uint64_t exported(const char *kind, const char *suffix)
{
    char name[64];
    (void)snprintf(name, sizeof name, "gHotSpotVM%s%s", kind, suffix);
    const uint64_t *value = os_library_symbol(tables.inside_jvm, name);
    tables.is_whole &= value != NULL;
    return value ? *value : 0;
}

static struct table table_of(const char *kind, const char *name_column, const char *value_column)
{
    return (struct table){(const char *)exported(kind, "s"), exported(kind, "EntryArrayStride"),
                          exported(kind, name_column), exported(kind, value_column)};
}

bool tables_open(const void *inside_jvm)
{
    tables.inside_jvm = inside_jvm;
    tables.is_whole = true;
    tables.fields = table_of("Struct", "EntryTypeNameOffset", "EntryOffsetOffset");
    tables.types = table_of("Type", "EntryTypeNameOffset", "EntrySizeOffset");
    tables.ints = table_of("IntConstant", "EntryNameOffset", "EntryValueOffset");
    tables.longs = table_of("LongConstant", "EntryNameOffset", "EntryValueOffset");
    tables.field_name = exported("Struct", "EntryFieldNameOffset");
    tables.field_is_static = exported("Struct", "EntryIsStaticOffset");
    tables.field_address = exported("Struct", "EntryAddressOffset");
    tables.type_parent = exported("Type", "EntrySuperclassNameOffset");
    return tables.is_whole;
}

static const char *text_at(const char *entry, size_t column)
{
    return *(const char *const *)(entry + column);
}

static bool is_same(const char *string, struct text text)
{
    return *string == *text.start && strncmp(string, text.start, text_length(text)) == 0 &&
           !string[text_length(text)];
}

/* The first with that name, from `entry` on. */
static const char *search(const struct table *table, const char *entry, struct text name)
{
    for (; tables.is_whole && entry && text_at(entry, table->name); entry += table->stride)
        if (is_same(text_at(entry, table->name), name))
            return entry;
    return NULL;
}

static const char *find_named(const struct table *table, struct text name)
{
    return search(table, table->entries, name);
}

static const char *find_field(const struct table *table, struct text name)
{
    const char *colons = memmem(name.start, text_length(name), "::", 2);
    struct text type = {name.start, colons}, field = {colons + 2, name.end};
    for (;;) {
        for (const char *entry = table->entries; (entry = search(table, entry, type)); entry += table->stride)
            if (is_same(text_at(entry, tables.field_name), field))
                return entry;
        const char *declaration = find_named(&tables.types, type);
        if (!declaration || !text_at(declaration, tables.type_parent))
            return NULL;
        type = text_of(text_at(declaration, tables.type_parent));
    }
}

static const char *find(const struct table *table, const char *names, const char **missing)
{
    for (struct text name = {names, names};; name.start = name.end + 1) {
        name.end = strchrnul(name.start, '|');
        const char *entry = table == &tables.fields ? find_field(table, name) : find_named(table, name);
        if (!entry && *name.end)
            continue;
        if (!entry && missing && !*missing)
            *missing = names;
        return entry;
    }
}

size_t tables_offset(const char *name, const char **missing)
{
    const char *entry = find(&tables.fields, name, missing);
    return entry ? FIELD_AT(uint64_t, entry, tables.fields.value) : 0;
}

void *tables_address(const char *name, const char **missing)
{
    const char *entry = find(&tables.fields, name, missing);
    return entry && FIELD_AT(int32_t, entry, tables.field_is_static)
               ? (void *)FIELD_AT(uintptr_t, entry, tables.field_address)
               : NULL;
}

size_t tables_size(const char *type, const char **missing)
{
    const char *entry = find(&tables.types, type, missing);
    return entry ? FIELD_AT(uint64_t, entry, tables.types.value) : 0;
}

int64_t tables_constant(const char *name, const char **missing)
{
    const char *entry = find(&tables.ints, name, NULL);
    if (entry)
        return FIELD_AT(int32_t, entry, tables.ints.value);
    entry = find(&tables.longs, name, missing);
    return entry ? FIELD_AT(int64_t, entry, tables.longs.value) : 0;
}
