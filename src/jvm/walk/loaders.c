#include "jvm/walk/loaders.h"

#include "jvm/hotspot/layout.h"
#include "jvm/hotspot/tables.h"
#include "jvm/names.h"
#include "os/agent/peek.h"

enum {
    LATIN1 = 0
};

struct label {
    bool is_bootstrap;
    size_t count;
    uint16_t units[NAMES_LONGEST_LOADER];
};

static uintptr_t field_of(uintptr_t object, size_t offset)
{
    uintptr_t slot = 0;
    return object && os_peek(object + offset, &slot, layout.reference_bytes) ? layout_referent(&slot) : 0;
}

static bool read_string(uintptr_t string, struct label *label)
{
    uint8_t coder = 0, bytes[sizeof label->units];
    uint32_t length = 0;
    int32_t helper = 0;
    uintptr_t array = field_of(string, layout.string_bytes);
    if (layout_klass_of(os_peek_word(string + layout.klass_word)) != layout.string_klass ||
        !os_peek(string + layout.string_coder, &coder, sizeof coder) ||
        !os_peek(array + layout.array_length, &length, sizeof length) ||
        !os_peek(layout_klass_of(os_peek_word(array + layout.klass_word)) + layout.klass.helper, &helper,
                 sizeof helper))
        return false;
    size_t unit_bytes = coder == LATIN1 ? 1 : sizeof *label->units;
    label->count = min_size(length / unit_bytes, NAMES_LONGEST_LOADER);
    if (!os_peek(array + (size_t)(helper >> layout.helper.header_shift & layout.helper.header_mask), bytes,
                 label->count * unit_bytes))
        return false;
    memcpy(label->units, bytes, label->count * unit_bytes);
    for (size_t index = 0; coder == LATIN1 && index < label->count; index++)
        label->units[index] = bytes[index];
    return true;
}

/* A class from the archive that has not been loaded yet has no loader data, and a loader has no label until
 * its constructor has run. */
static bool read_label(uintptr_t loader_data, struct label *label)
{
    uintptr_t handle = loader_data ? os_peek_word(loader_data + layout.loader_handle) : 0;
    uintptr_t loader = handle ? os_peek_word(handle) : 0;
    uintptr_t string = field_of(loader, layout.loader_label);
    label->is_bootstrap = !loader;
    label->count = 0;
    return !string || read_string(string, label);
}

bool loaders_add_name(const struct snapshot *snapshot, uintptr_t loader_data, struct bytes *out)
{
    struct label label;
    bool is_read = false;
    for (uint64_t before = UINT64_MAX, now; (now = snapshot_settled_pauses()) != before; before = now) {
        if (snapshot_check(snapshot, NULL))
            return false;
        is_read = read_label(loader_data, &label);
    }
    if (is_read && !label.is_bootstrap)
        names_add_loader(out, label.units, label.count);
    return is_read;
}
