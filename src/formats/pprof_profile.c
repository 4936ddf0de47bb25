#include "formats/pprof_profile.h"

#include "formats/pprof_wire.h"
#include "os/symbols/symbols.h"

/* The numbers of the fields, by message. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_TEXT = 6,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD = 12,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,
    VALUE_TYPE_NAME = 1,
    VALUE_TYPE_UNIT = 2,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES = 2,
    SAMPLE_LABEL = 3,
    LABEL_KEY = 1,
    LABEL_TEXT = 2,
    MAPPING_ID = 1,
    MAPPING_START = 2,
    MAPPING_END = 3,
    MAPPING_FILE_OFFSET = 4,
    MAPPING_PATH = 5,
    MAPPING_BUILD_ID = 6,
    MAPPING_HAS_FUNCTIONS = 7,
    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_ADDRESS = 3,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,
    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4,
};

/* It adds to the tables, so no message may be open there. Text 0 is the empty one. */
static uint32_t text_index(struct pprof_profile *profile, const char *text)
{
    if (!text || !*text)
        return 0;
    struct pprof_entry entry = pprof_dictionary_enter(&profile->texts, text, strlen(text));
    if (entry.is_new)
        pprof_put_text(&profile->tables, PROFILE_TEXT, text);
    return entry.number;
}

static void put_pair(struct bytes *bytes, unsigned field, unsigned first_field, uint64_t first,
                     unsigned second_field, uint64_t second)
{
    size_t start = pprof_begin(bytes, field);
    pprof_put_field(bytes, first_field, first);
    pprof_put_field(bytes, second_field, second);
    pprof_end(bytes, start);
}

static void add_value_type(struct pprof_profile *profile, unsigned field, const char *name, const char *unit)
{
    uint32_t name_index = text_index(profile, name), unit_index = text_index(profile, unit);
    put_pair(&profile->tables, field, VALUE_TYPE_NAME, name_index, VALUE_TYPE_UNIT, unit_index);
}

void pprof_profile_begin(struct pprof_profile *profile, const char *comment)
{
    profile->tables.count = profile->tables_bytes;
    if (profile->tables_bytes)
        return;
    pprof_put_text(&profile->tables, PROFILE_TEXT, "");
    pprof_put_field(&profile->tables, PROFILE_COMMENT, text_index(profile, comment));
    add_value_type(profile, PROFILE_SAMPLE_TYPE, "alloc_objects", "count");
    add_value_type(profile, PROFILE_SAMPLE_TYPE, "alloc_space", "bytes");
    add_value_type(profile, PROFILE_SAMPLE_TYPE, "inuse_objects", "count");
    add_value_type(profile, PROFILE_SAMPLE_TYPE, "inuse_space", "bytes");
    add_value_type(profile, PROFILE_PERIOD_TYPE, "space", "bytes");
    pprof_put_field(&profile->tables, PROFILE_DEFAULT_SAMPLE_TYPE, text_index(profile, "inuse_space"));
}

static uint32_t function_id(struct pprof_profile *profile, const char *name, const char *file)
{
    uint32_t name_index = text_index(profile, name), file_index = text_index(profile, file);
    uint32_t key[] = {name_index, file_index};
    struct pprof_entry entry = pprof_dictionary_enter(&profile->functions, key, sizeof key);
    if (entry.is_new) {
        size_t start = pprof_begin(&profile->tables, PROFILE_FUNCTION);
        pprof_put_field(&profile->tables, FUNCTION_ID, entry.number);
        pprof_put_field(&profile->tables, FUNCTION_NAME, name_index);
        pprof_put_field(&profile->tables, FUNCTION_FILE, file_index);
        pprof_end(&profile->tables, start);
    }
    return entry.number;
}

static uint32_t mapping_id(struct pprof_profile *profile, uintptr_t address)
{
    struct os_code_segment segment = os_code_segment_for(address);
    if (!segment.path)
        return 0;
    uint32_t path = text_index(profile, segment.path), build_id = text_index(profile, segment.build_id);
    uint64_t key[] = {segment.start, path, build_id};
    struct pprof_entry entry = pprof_dictionary_enter(&profile->mappings, key, sizeof key);
    if (entry.is_new) {
        struct bytes *tables = &profile->tables;
        size_t start = pprof_begin(tables, PROFILE_MAPPING);
        pprof_put_field(tables, MAPPING_ID, entry.number);
        pprof_put_field(tables, MAPPING_START, segment.start);
        pprof_put_field(tables, MAPPING_END, segment.end);
        pprof_put_field(tables, MAPPING_FILE_OFFSET, segment.file_offset);
        pprof_put_field(tables, MAPPING_PATH, path);
        pprof_put_field(tables, MAPPING_BUILD_ID, build_id);
        pprof_put_field(tables, MAPPING_HAS_FUNCTIONS, true);
        pprof_end(tables, start);
    }
    return entry.number;
}

static const char *name_of(struct pprof_profile *profile, const struct os_symbol *symbol)
{
    if (symbol->function)
        return symbol->function;
    struct bytes *name = &profile->name;
    name->count = 0;
    bytes_print(name, "%s+0x%lX", symbol->module, symbol->offset);
    bytes_add_zeros(name, 1);
    return name->has_failed ? NULL : bytes_at(name, 0);
}

/* A runtime's frame has no address, and a native one is known by that alone. */
struct location {
    uintptr_t address;
    uint32_t function, line;
};

static uint32_t location_id(struct pprof_profile *profile, const struct site_frame *frame)
{
    struct location location = {frame->address, 0, 0};
    if (frame->function)
        location = (struct location){0, function_id(profile, frame->function, frame->file), frame->line};
    struct pprof_entry entry = pprof_dictionary_enter(&profile->locations, &location, sizeof location);
    if (!entry.is_new)
        return entry.number;
    uint32_t mapping = 0;
    if (!frame->function) {
        struct os_symbol symbol = os_symbol_for(frame->address);
        location.function = function_id(profile, name_of(profile, &symbol), symbol.file);
        location.line = symbol.line;
        mapping = mapping_id(profile, frame->address);
    }
    struct bytes *tables = &profile->tables;
    size_t start = pprof_begin(tables, PROFILE_LOCATION);
    pprof_put_field(tables, LOCATION_ID, entry.number);
    pprof_put_field(tables, LOCATION_MAPPING, mapping);
    /* Readers want an address inside the call. */
    pprof_put_field(tables, LOCATION_ADDRESS, excess(location.address, 1));
    put_pair(tables, LOCATION_LINE, LINE_FUNCTION, location.function, LINE_NUMBER, location.line);
    pprof_end(tables, start);
    return entry.number;
}

static void add_stack(struct pprof_profile *profile, const struct site *site)
{
    size_t start = pprof_begin(&profile->samples, SAMPLE_LOCATIONS);
    for (size_t i = 0; i < site->frame_count; i++)
        pprof_put_number(&profile->samples, location_id(profile, &site->frames[i]));
    if (site->is_truncated || !site->frame_count) {
        struct site_frame root = {.function = site->frame_count ? "[truncated]" : "[no stack]"};
        pprof_put_number(&profile->samples, location_id(profile, &root));
    }
    pprof_end(&profile->samples, start);
}

void pprof_profile_add(struct pprof_profile *profile, const struct site *site)
{
    struct bytes *samples = &profile->samples;
    size_t sample = pprof_begin(samples, PROFILE_SAMPLE);
    add_stack(profile, site);
    size_t values = pprof_begin(samples, SAMPLE_VALUES);
    pprof_put_number(samples, site->allocated_objects);
    pprof_put_number(samples, site->allocated_bytes);
    pprof_put_number(samples, site->live_objects);
    pprof_put_number(samples, site->live_bytes);
    pprof_end(samples, values);
    uint32_t type = text_index(profile, site->type);
    if (type)
        put_pair(samples, SAMPLE_LABEL, LABEL_KEY, text_index(profile, "type"), LABEL_TEXT, type);
    pprof_end(samples, sample);
}

static bool has_failed(const struct pprof_profile *profile)
{
    return profile->tables.has_failed || profile->samples.has_failed || profile->name.has_failed ||
           profile->texts.keys.has_failed || profile->functions.keys.has_failed ||
           profile->mappings.keys.has_failed || profile->locations.keys.has_failed;
}

const struct bytes *pprof_profile_end(struct pprof_profile *profile, struct pprof_period period)
{
    struct bytes *whole = &profile->tables;
    profile->tables_bytes = whole->count;
    bytes_add(whole, profile->samples.memory.data, profile->samples.count);
    pprof_put_field(whole, PROFILE_TIME, period.start_since_epoch_ns);
    pprof_put_field(whole, PROFILE_DURATION, period.duration_ns);
    pprof_put_field(whole, PROFILE_PERIOD, period.interval_bytes);
    bytes_free(&profile->samples);
    if (!has_failed(profile))
        return whole;
    pprof_profile_free(profile);
    return NULL;
}

void pprof_profile_free(struct pprof_profile *profile)
{
    bytes_free(&profile->tables);
    bytes_free(&profile->samples);
    bytes_free(&profile->name);
    pprof_dictionary_free(&profile->texts);
    pprof_dictionary_free(&profile->functions);
    pprof_dictionary_free(&profile->mappings);
    pprof_dictionary_free(&profile->locations);
    profile->tables_bytes = 0;
}
