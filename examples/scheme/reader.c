#include "reader.h"

#include "heap.h"
#include "symbols.h"

#include <string.h>

/* The reader and the compiler recurse in C. At this depth they need under 4 MB of stack. */
enum {
    DEEPEST_NESTING = 10000
};

static value read_datum(struct reader *reader);

const char *character_name(uint32_t character)
{
    static const char *const names[] = {
        "nul",  "soh",  "stx",    "etx", "eot", "enq", "ack", "alarm", "backspace", "tab", "newline",
        "vtab", "page", "return", "so",  "si",  "dle", "dc1", "dc2",   "dc3",       "dc4", "nak",
        "syn",  "etb",  "can",    "em",  "sub", "esc", "fs",  "gs",    "rs",        "us",  "space"};
    return character <= ' ' ? names[character] : character == 0x7F ? "delete" : NULL;
}

static _Noreturn void fail_here(const struct reader *reader, const char *problem)
{
    location.line = reader->line;
    fail("syntax error: %s", problem);
}

static uint32_t take(struct reader *reader)
{
    if (reader->next == reader->end)
        fail("syntax error: the file ends inside this form");
    uint32_t character = *reader->next++;
    reader->line += character == '\n';
    if (character < 0xC0)
        return character < 0x80 ? character : 0xFFFD;
    int trailing = 1 + (character >= 0xE0) + (character >= 0xF0);
    character &= 0x3F >> trailing;
    for (; trailing > 0 && reader->next < reader->end && (*reader->next & 0xC0) == 0x80; trailing--)
        character = character << 6 | (*reader->next++ & 0x3F);
    return trailing == 0 && is_code_point(character) ? character : 0xFFFD;
}

static bool accept(struct reader *reader, const char *expected)
{
    size_t bytes = strlen(expected);
    if ((size_t)(reader->end - reader->next) < bytes || memcmp(reader->next, expected, bytes) != 0)
        return false;
    reader->next += bytes;
    return true;
}

static bool is_at(const struct reader *reader, const char *choices)
{
    return reader->next < reader->end && *reader->next && strchr(choices, *reader->next);
}

static bool is_at_delimiter(const struct reader *reader)
{
    return reader->next == reader->end || is_at(reader, " \t\r\n\f()[]\";");
}

static void skip_block_comment(struct reader *reader)
{
    for (size_t open = 1; open > 0;) {
        if (accept(reader, "|#"))
            open--;
        else if (accept(reader, "#|"))
            open++;
        else
            take(reader);
    }
}

static void skip_space(struct reader *reader)
{
    for (;;) {
        if (reader->depth == 0)
            location.line = reader->line;
        if (is_at(reader, " \t\r\n\f"))
            take(reader);
        else if (accept(reader, ";"))
            while (reader->next < reader->end && *reader->next != '\n')
                reader->next++;
        else if (accept(reader, "#|"))
            skip_block_comment(reader);
        else if (accept(reader, "#!"))
            while (!accept(reader, "!#"))
                take(reader);
        else if (accept(reader, "#;"))
            read_datum(reader);
        else
            return;
    }
}

static struct text *read_token(struct reader *reader, struct text *token)
{
    while (!is_at_delimiter(reader))
        text_add(token, take(reader));
    return token;
}

static value read_list(struct reader *reader, const char *closer)
{
    struct list_builder items = {NIL, NULL};
    PROTECT(items);
    for (skip_space(reader); !accept(reader, closer); skip_space(reader)) {
        struct reader ahead = *reader;
        if (items.last && accept(&ahead, ".") && is_at_delimiter(&ahead)) {
            *reader = ahead;
            list_finish(&items, read_datum(reader));
            skip_space(reader);
            if (!accept(reader, closer))
                fail_here(reader, "the list must end after the datum that follows the dot");
            break;
        }
        list_add(&items, read_datum(reader));
    }
    return items.list;
}

static value read_vector(struct reader *reader)
{
    value items = read_list(reader, ")");
    if (list_length(items) < 0)
        fail_here(reader, "a dot in a vector");
    return list_to_vector(items);
}

static value read_quotation(struct reader *reader, const char *keyword)
{
    value rest = cons(read_datum(reader), NIL);
    PROTECT(rest);
    value symbol = intern_ascii(keyword);
    return cons(symbol, rest);
}

static uint32_t read_hexadecimal(struct reader *reader, int digits)
{
    uint32_t character = 0;
    while (digits-- > 0) {
        unsigned digit = digit_value(take(reader));
        character = character * 16 + digit;
        if (digit >= 16 || (digits == 0 && !is_code_point(character)))
            fail_here(reader, "a wrong character code in a string");
    }
    return character;
}

static uint32_t read_escape(struct reader *reader)
{
    if (is_at(reader, CONTROL_ESCAPES))
        return '\a' + strcspn(CONTROL_ESCAPES, (char[]){take(reader), '\0'});
    if (is_at(reader, "\"\\|("))
        return take(reader);
    switch (take(reader)) {
    case '0':
        return 0;
    case 'x':
        return read_hexadecimal(reader, 2);
    case 'u':
        return read_hexadecimal(reader, 4);
    case 'U':
        return read_hexadecimal(reader, 6);
    default:
        fail_here(reader, "an unknown escape in a string");
    }
}

static value read_string(struct reader *reader)
{
    struct text *text = text_begin();
    while (!accept(reader, "\"")) {
        if (accept(reader, "\\\n"))
            reader->line++;
        else
            text_add(text, accept(reader, "\\") ? read_escape(reader) : take(reader));
    }
    return text_to_string(text);
}

static value read_character(struct reader *reader)
{
    struct text *name = text_begin();
    bool stands_alone = is_at_delimiter(reader);
    text_add(name, take(reader));
    if (stands_alone || read_token(reader, name)->count == 1)
        return make_character(name->items[0]);
    for (uint32_t character = 0; character < 0x80; character++)
        if (character_name(character) && text_is(name, character_name(character)))
            return make_character(character);
    if (text_is(name, "null") || text_is(name, "escape"))
        return make_character(text_is(name, "null") ? 0 : 0x1B);

    struct text digits = {.items = name->items + 1, .count = name->count - 1};
    value code = name->items[0] == 'x' ? text_to_integer(&digits, 16) : text_to_integer(name, 8);
    if (code == FALSE || !is_code_point(integer_of(code)))
        fail_here(reader, "an unknown character name");
    return make_character(integer_of(code));
}

/* What follows a number sign. */
static value read_special(struct reader *reader)
{
    if (accept(reader, "("))
        return read_vector(reader);
    if (accept(reader, "\\"))
        return read_character(reader);
    unsigned radix = accept(reader, "x") ? 16 : accept(reader, "o") ? 8 : accept(reader, "b") ? 2 : 0;
    struct text *token = read_token(reader, text_begin());
    value number = radix ? text_to_integer(token, radix) : FALSE;
    if (number != FALSE)
        return number;
    if (!radix && (text_is(token, "t") || text_is(token, "true")))
        return TRUE;
    if (!radix && (text_is(token, "f") || text_is(token, "false")))
        return FALSE;
    fail_here(reader, "unknown syntax after #");
}

static value read_by_first_character(struct reader *reader)
{
    if (accept(reader, "("))
        return read_list(reader, ")");
    if (accept(reader, "["))
        return read_list(reader, "]");
    if (accept(reader, "\""))
        return read_string(reader);
    if (accept(reader, "#"))
        return read_special(reader);
    if (accept(reader, "'"))
        return read_quotation(reader, "quote");
    if (accept(reader, "`"))
        return read_quotation(reader, "quasiquote");
    if (accept(reader, ","))
        return read_quotation(reader, accept(reader, "@") ? "unquote-splicing" : "unquote");
    if (is_at(reader, ")]"))
        fail_here(reader, "an unexpected closing parenthesis");

    struct text *token = text_begin();
    text_add(token, take(reader));
    value number = text_to_integer(read_token(reader, token), 10);
    return number != FALSE ? number : intern(token);
}

static value read_datum(struct reader *reader)
{
    if (++reader->depth > DEEPEST_NESTING)
        fail_here(reader, "nested too deeply");
    skip_space(reader);
    value datum = read_by_first_character(reader);
    reader->depth--;
    return datum;
}

value read_form(struct reader *reader)
{
    skip_space(reader);
    return reader->next == reader->end ? NULL : read_datum(reader);
}
