/* Strings and symbols. */
#include "primitives.h"
#include "symbols.h"

#include <string.h>
#include <wctype.h>

static struct string *expect_string(value argument)
{
    return expect(argument, types.string);
}

static void fill(struct string *string, struct range range, uint32_t character)
{
    for (size_t i = 0; i < range.length; i++)
        string->characters[range.start + i] = character;
}

PRIMITIVE(new_string)
{
    struct string *string = make_string(expect_index(arguments[0], 0, ANY));
    fill(string, (struct range){0, string->length}, count > 1 ? expect_character(arguments[1]) : 0);
    return string;
}

PRIMITIVE(string_fill)
{
    struct string *string = expect_string(arguments[0]);
    fill(string, expect_range(arguments, count, 2, string->length), expect_character(arguments[1]));
    return UNSPECIFIED;
}

PRIMITIVE(string_of_arguments)
{
    struct string *string = make_string(count);
    for (size_t i = 0; i < count; i++)
        string->characters[i] = expect_character(arguments[i]);
    return string;
}

PRIMITIVE(string_length)
{
    return make_integer(expect_string(arguments[0])->length);
}

PRIMITIVE(string_ref)
{
    const struct string *string = expect_string(arguments[0]);
    return make_character(string->characters[expect_index(arguments[1], 0, string->length)]);
}

PRIMITIVE(string_set)
{
    struct string *string = expect_string(arguments[0]);
    string->characters[expect_index(arguments[1], 0, string->length)] = expect_character(arguments[2]);
    return UNSPECIFIED;
}

PRIMITIVE(substring)
{
    struct range range = expect_range(arguments, count, 1, expect_string(arguments[0])->length);
    struct string *copy = make_string(range.length);
    memcpy(copy->characters, expect_string(arguments[0])->characters + range.start,
           range.length * sizeof(uint32_t));
    return copy;
}

enum letter_case {
    UPPER,
    LOWER,
};

PRIMITIVE(change_case)
{
    struct string *copy = substring(arguments, count);
    for (size_t i = 0; i < copy->length; i++)
        copy->characters[i] =
            (current_primitive->variant == UPPER ? towupper : towlower)(copy->characters[i]);
    return copy;
}

static struct text *concatenate(const value *strings, size_t count)
{
    struct text *text = text_begin();
    for (size_t i = 0; i < count; i++)
        text_add_string(text, expect_string(strings[i]));
    return text;
}

PRIMITIVE(string_append)
{
    return text_to_string(concatenate(arguments, count));
}

PRIMITIVE(string_to_list)
{
    struct range range = expect_range(arguments, count, 1, expect_string(arguments[0])->length);
    value list = NIL;
    while (range.length-- > 0)
        list =
            cons(make_character(expect_string(arguments[0])->characters[range.start + range.length]), list);
    return list;
}

PRIMITIVE(list_to_string)
{
    struct string *string = make_string(expect_list(arguments[0]));
    value rest = arguments[0];
    for (size_t i = 0; i < string->length; i++, rest = cdr(rest))
        string->characters[i] = expect_character(car(rest));
    return string;
}

PRIMITIVE(string_join)
{
    struct text *text = text_begin();
    expect_list(arguments[0]);
    for (value rest = arguments[0]; rest != NIL; rest = cdr(rest)) {
        text_add_string(text, expect_string(car(rest)));
        if (cdr(rest) != NIL && count > 1)
            text_add_string(text, expect_string(arguments[1]));
        else if (cdr(rest) != NIL)
            text_add(text, ' ');
    }
    return text_to_string(text);
}

static bool occurs_at(const struct string *part, const struct string *whole, size_t index)
{
    return part->length <= whole->length && index <= whole->length - part->length &&
           memcmp(part->characters, whole->characters + index, part->length * sizeof(uint32_t)) == 0;
}

PRIMITIVE(string_contains)
{
    const struct string *whole = expect_string(arguments[0]), *part = expect_string(arguments[1]);
    for (size_t i = expect_range(arguments, count, 2, whole->length).start; i <= whole->length; i++)
        if (occurs_at(part, whole, i))
            return make_integer(i);
    return FALSE;
}

PRIMITIVE(is_prefix)
{
    return make_boolean(occurs_at(expect_string(arguments[0]), expect_string(arguments[1]), 0));
}

PRIMITIVE(is_suffix)
{
    const struct string *part = expect_string(arguments[0]), *whole = expect_string(arguments[1]);
    return make_boolean(occurs_at(part, whole, whole->length - part->length));
}

static enum order order_of_strings(const struct string *left, const struct string *right, bool ignores_case)
{
    for (size_t i = 0; i < left->length && i < right->length; i++) {
        uint32_t one = left->characters[i], other = right->characters[i];
        enum order order = ignores_case ? order_of(towlower(one), towlower(other)) : order_of(one, other);
        if (order != SAME)
            return order;
    }
    return order_of(left->length, right->length);
}

static enum order compare_strings(value left, value right)
{
    return order_of_strings(expect_string(left), expect_string(right), false);
}

static enum order compare_without_case(value left, value right)
{
    return order_of_strings(expect_string(left), expect_string(right), true);
}

PRIMITIVE(compare)
{
    return are_ordered(arguments, count, compare_strings);
}

PRIMITIVE(compare_folded)
{
    return are_ordered(arguments, count, compare_without_case);
}

PRIMITIVE(string_to_symbol)
{
    return intern(concatenate(arguments, count));
}

/* A copy, because strings can be changed. */
PRIMITIVE(symbol_to_string)
{
    arguments[0] = ((struct symbol *)expect(arguments[0], types.symbol))->name;
    return substring(arguments, count);
}

const struct primitive string_primitives[] = {
    {"make-string", new_string, 1, 2, 0},
    {"string", string_of_arguments, 0, ANY, 0},
    {"string-length", string_length, 1, 1, 0},
    {"string-ref", string_ref, 2, 2, 0},
    {"string-set!", string_set, 3, 3, 0},
    {"string-fill!", string_fill, 2, 4, 0},
    {"substring", substring, 2, 3, 0},
    {"string-copy", substring, 1, 3, 0},
    {"string-upcase", change_case, 1, 1, UPPER},
    {"string-downcase", change_case, 1, 1, LOWER},
    {"string-append", string_append, 0, ANY, 0},
    {"string-join", string_join, 1, 2, 0},
    {"string->list", string_to_list, 1, 3, 0},
    {"list->string", list_to_string, 1, 1, 0},
    {"string-contains", string_contains, 2, 3, 0},
    {"string-prefix?", is_prefix, 2, 2, 0},
    {"string-suffix?", is_suffix, 2, 2, 0},
    {"string=?", compare, 0, ANY, SAME},
    {"string<?", compare, 0, ANY, LESS},
    {"string>?", compare, 0, ANY, GREATER},
    {"string<=?", compare, 0, ANY, LESS | SAME},
    {"string>=?", compare, 0, ANY, GREATER | SAME},
    {"string-ci=?", compare_folded, 0, ANY, SAME},
    {"string-ci<?", compare_folded, 0, ANY, LESS},
    {"string-ci>?", compare_folded, 0, ANY, GREATER},
    {"string->symbol", string_to_symbol, 1, 1, 0},
    {"symbol->string", symbol_to_string, 1, 1, 0},
    {0},
};
