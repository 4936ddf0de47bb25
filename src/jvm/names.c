#include "jvm/names.h"

#include "events/java_name.h"

#include <stdio.h>

enum {
    FIRST_HIGH_SURROGATE = 0xD800,
    FIRST_LOW_SURROGATE = 0xDC00,
    SURROGATES_OF_A_KIND = 0x400,
    FIRST_SUPPLEMENTARY = 0x10000,
    REPLACEMENT = 0xFFFD,
};

static bool is_surrogate(uint32_t unit, uint32_t first)
{
    return unit - first < SURROGATES_OF_A_KIND;
}

static void add_character(struct bytes *out, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    if (!code || is_surrogate(code, FIRST_HIGH_SURROGATE) || is_surrogate(code, FIRST_LOW_SURROGATE))
        code = REPLACEMENT;
    unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= FIRST_SUPPLEMENTARY);
    uint8_t encoded[4] = {(uint8_t)(leads[more] | code >> 6 * more)};
    for (unsigned index = 1; index <= more; index++)
        encoded[index] = (uint8_t)(0x80 | (code >> 6 * (more - index) & 0x3F));
    bytes_add(out, encoded, more + 1);
}

/* Returns how many of the two units it has used. */
static size_t add_units(struct bytes *out, uint32_t unit, uint32_t next)
{
    bool is_pair = is_surrogate(unit, FIRST_HIGH_SURROGATE) && is_surrogate(next, FIRST_LOW_SURROGATE);
    add_character(out, is_pair ? FIRST_SUPPLEMENTARY + (unit - FIRST_HIGH_SURROGATE) * SURROGATES_OF_A_KIND +
                                     next - FIRST_LOW_SURROGATE
                               : unit);
    return 1 + is_pair;
}

static uint32_t take_unit(const uint8_t **text, const uint8_t *end)
{
    if (*text == end)
        return 0;
    uint32_t unit = *(*text)++;
    unsigned more = (unit >= 0xC0) + (unit >= 0xE0);
    for (unit &= more ? 0x3FU >> more : 0xFF; more && *text < end; more--)
        unit = unit << 6 | (*(*text)++ & 0x3F);
    return unit;
}

void names_add_text(struct bytes *out, const char *text, size_t bytes)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + bytes;
    while (next < end && *next < 0x80 && *next)
        next++;
    bytes_add(out, text, (size_t)(next - (const uint8_t *)text));
    while (next < end) {
        uint32_t unit = take_unit(&next, end);
        const uint8_t *after = next;
        if (add_units(out, unit, take_unit(&after, end)) == 2)
            next = after;
    }
}

/* JVMTI puts a dot before a hidden class's address, where the JVM itself has a plus. */
void names_add_class(struct bytes *out, const char *name, size_t bytes)
{
    size_t start = out->count;
    names_add_text(out, name, bytes);
    for (; start < out->count; start++)
        if (*bytes_at(out, start) == JAVA_LOADER_MARK)
            *bytes_at(out, start) = '+';
}

/* The label is 'app', 'plugins' @1b6d3586 or java.net.URLClassLoader @7a81197d. */
void names_add_loader(struct bytes *out, const uint16_t *label, size_t count)
{
    size_t closing_quote = count;
    bool is_quoted = count > 1 && label[0] == '\'';
    while (is_quoted && label[--closing_quote] != '\'')
        continue;
    bytes_print(out, "%s%s", (const char[]){JAVA_LOADER_MARK, '\0'}, count ? "" : "unnamed");
    for (size_t index = is_quoted; index < count;)
        index += index == closing_quote
                     ? 1
                     : add_units(out, label[index], index + 1 < count ? label[index + 1] : 0);
}

void names_make_readable(const char *name, char readable[NAMES_READABLE_BYTES])
{
    static const char letters[] = "ZBCSIJFD";
    static const char primitives[][sizeof "boolean"] = {"boolean", "byte", "char",  "short",
                                                        "int",     "long", "float", "double"};
    size_t dimensions = strspn(name, "["), bytes = java_name_class_bytes(name) - dimensions;
    const char *element = name + dimensions;
    const char *letter = dimensions && bytes == 1 ? strchr(letters, *element) : NULL;
    if (letter) {
        element = primitives[letter - letters];
        bytes = strlen(element);
    } else if (dimensions && bytes > 2) {
        element++;
        bytes -= 2;
    }
    size_t used = (size_t)snprintf(readable, NAMES_READABLE_BYTES, "%.*s", (int)bytes, element);
    for (; dimensions && used + sizeof "[]" <= NAMES_READABLE_BYTES; dimensions--, used += 2)
        memcpy(readable + used, "[]", sizeof "[]");
    for (char *slash = readable; (slash = strchr(slash, '/'));)
        *slash = '.';
}

bool names_is_filler(const char *name)
{
    const char *place = strstr(name, "jdk/internal/vm/Filler");
    return place && place - name <= 2;
}
