#include "jvm/hotspot/flags.h"

#include "jvm/hotspot/tables.h"

#include <string.h>

struct flag_table flags_table(const char **missing)
{
    struct flag_table table;
    table.first = TABLES_VALUE(const char *, "JVMFlag::flags", missing);
    table.count = TABLES_VALUE(size_t, "JVMFlag::numFlags", missing);
    table.stride = tables_size("JVMFlag", missing);
    table.name_offset = tables_offset("JVMFlag::_name", missing);
    table.address_offset = tables_offset("JVMFlag::_addr", missing);
    return table;
}

void *flags_address(const char *name)
{
    const char *missing = NULL;
    struct flag_table table = flags_table(&missing);
    for (size_t index = 0; !missing && index < table.count; index++) {
        const char *flag = table.first + index * table.stride;
        const char *own_name = (const char *)FIELD_AT(uintptr_t, flag, table.name_offset);
        if (own_name && strcmp(own_name, name) == 0)
            return (void *)FIELD_AT(uintptr_t, flag, table.address_offset);
    }
    return NULL;
}

bool flags_is_on(const char *name)
{
    const bool *flag = flags_address(name);
    return flag && *flag;
}

uint64_t flags_size(const char *name)
{
    const uint64_t *flag = flags_address(name);
    return flag ? *flag : 0;
}

uint32_t flags_number(const char *name)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a wide number begins with its low half");
    const uint32_t *flag = flags_address(name);
    return flag ? *flag : 0;
}
