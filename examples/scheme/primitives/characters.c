#include "primitives.h"
#include "text.h"

#include <wctype.h>

#define UNARY(name, result)                                                                                  \
    PRIMITIVE(name)                                                                                          \
    {                                                                                                        \
        uint32_t character = expect_character(arguments[0]);                                                 \
        return result;                                                                                       \
    }

UNARY(character_to_integer, make_integer(character))
UNARY(upcase, make_character(towupper(character)))
UNARY(downcase, make_character(towlower(character)))
UNARY(is_alphabetic, make_boolean(iswalpha(character)))
UNARY(is_numeric, make_boolean(iswdigit(character)))
UNARY(is_whitespace, make_boolean(iswspace(character)))
UNARY(is_upper_case, make_boolean(iswupper(character)))
UNARY(is_lower_case, make_boolean(iswlower(character)))

PRIMITIVE(integer_to_character)
{
    if (!is_code_point(expect_integer(arguments[0])))
        fail_on(arguments[0], "integer->char: out of range");
    return make_character(integer_of(arguments[0]));
}

static enum order compare_characters(value left, value right)
{
    return order_of(expect_character(left), expect_character(right));
}

static enum order compare_without_case(value left, value right)
{
    return order_of(towupper(expect_character(left)), towupper(expect_character(right)));
}

PRIMITIVE(compare)
{
    return are_ordered(arguments, count, compare_characters);
}

PRIMITIVE(compare_folded)
{
    return are_ordered(arguments, count, compare_without_case);
}

const struct primitive character_primitives[] = {
    {"char->integer", character_to_integer, 1, 1, 0},
    {"integer->char", integer_to_character, 1, 1, 0},
    {"char-upcase", upcase, 1, 1, 0},
    {"char-downcase", downcase, 1, 1, 0},
    {"char-alphabetic?", is_alphabetic, 1, 1, 0},
    {"char-numeric?", is_numeric, 1, 1, 0},
    {"char-whitespace?", is_whitespace, 1, 1, 0},
    {"char-upper-case?", is_upper_case, 1, 1, 0},
    {"char-lower-case?", is_lower_case, 1, 1, 0},
    {"char=?", compare, 0, ANY, SAME},
    {"char<?", compare, 0, ANY, LESS},
    {"char>?", compare, 0, ANY, GREATER},
    {"char<=?", compare, 0, ANY, LESS | SAME},
    {"char>=?", compare, 0, ANY, GREATER | SAME},
    {"char-ci=?", compare_folded, 0, ANY, SAME},
    {"char-ci<?", compare_folded, 0, ANY, LESS},
    {"char-ci>?", compare_folded, 0, ANY, GREATER},
    {0},
};
