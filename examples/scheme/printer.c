#include "printer.h"

#include "code.h"
#include "primitives.h"
#include "reader.h"

#include <string.h>
#include <wctype.h>

/* A pair or vector that is being printed. */
struct step {
    value container;
    size_t printed_parts;
    bool continues_list; /* it is the cdr of the step before, and has no parentheses of its own */
};

/* The way from the outermost container to the current one. It is no C recursion, because data may be of any
 * depth. The containers on it have the tag ON_PATH in their headers, which reveals cycles. */
struct path {
    ARRAY_MEMBERS(struct step);
};

enum {
    ON_PATH = 1
};

/* The C library counts the no-break space as graphic. */
static bool is_visible(uint32_t character)
{
    return iswgraph(character) && character != 0xA0;
}

static void print_character(struct text *text, uint32_t character)
{
    text_add_ascii(text, "#\\");
    if (character_name(character))
        text_add_ascii(text, character_name(character));
    else if (is_visible(character))
        text_add(text, character);
    else
        text_add_integer(text, character, 8);
}

static void print_string(struct text *text, const struct string *string)
{
    text_add(text, '"');
    for (size_t i = 0; i < string->length; i++) {
        uint32_t character = string->characters[i];
        char escape[16] = "";
        if (character == '"' || character == '\\')
            snprintf(escape, sizeof escape, "\\%c", character);
        else if (character >= '\a' && character <= '\r')
            snprintf(escape, sizeof escape, "\\%c", CONTROL_ESCAPES[character - '\a']);
        else if (is_visible(character) || character == ' ')
            text_add(text, character);
        else if (character <= 0xFF)
            snprintf(escape, sizeof escape, "\\x%02x", character);
        else
            snprintf(escape, sizeof escape, character <= 0xFFFF ? "\\u%04x" : "\\U%06x", character);
        text_add_ascii(text, escape);
    }
    text_add(text, '"');
}

static bool reads_as_symbol(struct string *name)
{
    struct text text = {.items = name->characters, .count = name->length};
    if (text.count == 0 || text_is(&text, ".") || iswdigit(text.items[0]) || text_is_numeric(&text))
        return false;
    for (size_t i = 0; i < text.count; i++)
        if (text.items[i] < 0x80 && strchr(i == 0 ? " \t\n()[]{}\";#'`," : " \t\n()[]{}\";#", text.items[i]))
            return false;
    return true;
}

static void print_symbol(struct text *text, const struct symbol *symbol)
{
    if (reads_as_symbol(symbol->name)) {
        text_add_string(text, symbol->name);
        return;
    }
    text_add_ascii(text, "#{");
    for (size_t i = 0; i < symbol->name->length; i++) {
        uint32_t character = symbol->name->characters[i];
        if (character < ' ' || (character < 0x80 && strchr("()[]{}", character))) {
            text_add_ascii(text, "\\x");
            text_add_integer(text, character, 16);
            text_add(text, ';');
        } else {
            text_add(text, character);
        }
    }
    text_add_ascii(text, "}#");
}

static void print_opaque(struct text *text, value datum)
{
    text_add_ascii(text, "#<");
    if (is_primitive(datum)) {
        text_add_ascii(text, "procedure ");
        text_add_ascii(text, primitive_of(datum)->name);
    } else if (has_type(datum, types.closure)) {
        value name = constants.items[((struct closure *)datum)->code->name];
        text_add_ascii(text, name == FALSE ? "procedure" : "procedure ");
        if (name != FALSE)
            print_symbol(text, name);
    } else {
        text_add_ascii(text, lgc_type_name(lgc_type_of(datum)));
    }
    text_add(text, '>');
}

static void print_atom(struct text *text, value atom, enum style style)
{
    static const char *const constant_names[] = {"#f",        "#t",       "()", "#<unspecified>",
                                                 "#<output>", "#<output>"};
    if (is_integer(atom))
        text_add_integer(text, integer_of(atom), 10);
    else if (tag_of(atom) == TAG_CONSTANT)
        text_add_ascii(text, constant_names[(uintptr_t)atom >> TAG_BITS]);
    else if (tag_of(atom) == TAG_CHARACTER)
        (style == STYLE_WRITE ? print_character : text_add)(text, character_of(atom));
    else if (has_type(atom, types.string))
        (style == STYLE_WRITE ? print_string : text_add_string)(text, atom);
    else if (is_symbol(atom))
        print_symbol(text, atom);
    else
        print_opaque(text, atom);
}

static void enter(struct path *path, value container, bool continues_list)
{
    lgc_set_tag(container, ON_PATH);
    ARRAY_ADD(path, (struct step){container, 0, continues_list});
}

static void leave(struct path *path)
{
    lgc_set_tag(path->items[--path->count].container, 0);
}

static bool have_same_cdr(value one, value other)
{
    return is_pair(one) && is_pair(other) && cdr(one) == cdr(other);
}

/* As in (1 2 . #-1#): how many steps back the container is. Guile counts from the outermost of the current
 * pairs that have the same cdr. */
static void print_cycle(struct text *text, const struct path *path, value container)
{
    int64_t from = path->count - 1, to = from;
    while (from > 0 && have_same_cdr(path->items[from - 1].container, path->items[from].container))
        from--;
    while (to > 0 && path->items[to].container != container)
        to--;
    text_add(text, '#');
    text_add_integer(text, to - from, 10);
    text_add(text, '#');
}

static void begin_datum(struct text *text, struct path *path, value datum, enum style style)
{
    if (!is_pair(datum) && !has_type(datum, types.vector)) {
        print_atom(text, datum, style);
    } else if (lgc_tag(datum) == ON_PATH) {
        print_cycle(text, path, datum);
    } else {
        text_add_ascii(text, is_pair(datum) ? "(" : "#(");
        enter(path, datum, false);
    }
}

static void print_next_part(struct text *text, struct path *path, enum style style)
{
    struct step *step = &path->items[path->count - 1];
    size_t part = step->printed_parts++;
    const struct pair *pair = is_pair(step->container) ? step->container : NULL;
    const struct vector *vector = step->container;

    if (pair && part == 0) {
        begin_datum(text, path, pair->car, style);
    } else if (pair && part == 1 && is_pair(pair->cdr) && lgc_tag(pair->cdr) != ON_PATH) {
        text_add(text, ' ');
        enter(path, pair->cdr, true);
    } else if (pair && part == 1 && pair->cdr != NIL) {
        text_add_ascii(text, " . ");
        begin_datum(text, path, pair->cdr, style);
    } else if (!pair && part < vector->length) {
        text_add_ascii(text, part > 0 ? " " : "");
        begin_datum(text, path, vector->items[part], style);
    } else {
        text_add_ascii(text, step->continues_list ? "" : ")");
        leave(path);
    }
}

void print(struct text *text, value datum, enum style style, size_t most_characters)
{
    struct path path = {0};
    begin_datum(text, &path, datum, style);
    while (path.count > 0 && text->count <= most_characters)
        print_next_part(text, &path, style);
    if (text->count > most_characters) {
        text->count = most_characters;
        text_add_ascii(text, "...");
    }
    while (path.count > 0)
        leave(&path);
    free(path.items);
}
