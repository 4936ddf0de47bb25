#include "primitives.h"
#include "text.h"

/* Wide enough for the product of any two integers. */
typedef __int128 wide_integer;

static int64_t checked(wide_integer number)
{
    if (number < SMALLEST_INTEGER || number > LARGEST_INTEGER)
        fail("%s: integer overflow: the result needs more than 62 bits", current_primitive->name);
    return number;
}

static int64_t expect_divisor(value argument)
{
    if (expect_integer(argument) == 0)
        fail("%s: division by zero", current_primitive->name);
    return integer_of(argument);
}

static _Noreturn void fail_on_fraction(void)
{
    fail("%s: the result is not an integer, and only integers are supported", current_primitive->name);
}

static int64_t common_divisor(int64_t left, int64_t right)
{
    return right == 0 ? llabs(left) : common_divisor(right, left % right);
}

/* Combines all the arguments: `step` makes the next `result` from the last one and `number`. */
#define FOLD(name, initial, step)                                                                            \
    PRIMITIVE(name)                                                                                          \
    {                                                                                                        \
        int64_t result = initial;                                                                            \
        for (size_t i = 0; i < count; i++) {                                                                 \
            int64_t number = expect_integer(arguments[i]);                                                   \
            result = checked(step);                                                                          \
        }                                                                                                    \
        return make_integer(result);                                                                         \
    }

/* clang-format off */
FOLD(add, 0, result + number)
FOLD(subtract, 0, i == 0 && count > 1 ? number : result - number)
FOLD(multiply, 1, (wide_integer)result * number)
FOLD(minimum, LARGEST_INTEGER, number < result ? number : result)
FOLD(maximum, SMALLEST_INTEGER, number > result ? number : result)
FOLD(gcd, 0, common_divisor(result, number))
FOLD(lcm, 1, number == 0 ? 0 : (wide_integer)(result / common_divisor(result, number)) * llabs(number))
FOLD(logand, -1, result & number)
FOLD(logior, 0, result | number)
FOLD(logxor, 0, result ^ number)
/* clang-format on */

#define UNARY(name, result)                                                                                  \
    PRIMITIVE(name)                                                                                          \
    {                                                                                                        \
        int64_t number = expect_integer(arguments[0]);                                                       \
        return result;                                                                                       \
    }

UNARY(same_integer, make_integer(number))
UNARY(add_variant, make_integer(checked(number + current_primitive->variant)))
UNARY(absolute, make_integer(checked(llabs(number))))
UNARY(lognot, make_integer(~number))
UNARY(logcount, make_integer(__builtin_popcountll(number < 0 ? ~number : number)))
UNARY(has_sign, make_boolean((order_of(number, 0) & current_primitive->variant) != 0))
UNARY(has_parity, make_boolean((number & 1) == current_primitive->variant))

PRIMITIVE(divide)
{
    int64_t result = count > 1 ? expect_integer(arguments[0]) : 1;
    for (size_t i = count > 1; i < count; i++) {
        int64_t divisor = expect_divisor(arguments[i]);
        if (result % divisor != 0)
            fail_on_fraction();
        result /= divisor;
    }
    return make_integer(checked(result));
}

enum division {
    QUOTIENT = 0,
    REMAINDER = 1,
    FLOORED = 2,
};

PRIMITIVE(divide_with_remainder)
{
    int64_t dividend = expect_integer(arguments[0]), divisor = expect_divisor(arguments[1]);
    int64_t quotient = dividend / divisor, remainder = dividend % divisor;
    if (current_primitive->variant & FLOORED && remainder != 0 && (remainder < 0) != (divisor < 0)) {
        quotient--;
        remainder += divisor;
    }
    return make_integer(checked(current_primitive->variant & REMAINDER ? remainder : quotient));
}

PRIMITIVE(power)
{
    int64_t base = expect_integer(arguments[0]), exponent = expect_integer(arguments[1]), result = 1;
    if (exponent < 0 && llabs(base) != 1)
        fail_on_fraction();
    for (exponent = llabs(exponent); exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1)
            result = checked((wide_integer)result * base);
        if (exponent > 1)
            base = checked((wide_integer)base * base);
    }
    return make_integer(result);
}

static int64_t floor_of_root(value argument)
{
    int64_t number = expect_index(argument, 0, ANY), root = 0;
    for (int64_t bit = INT64_C(1) << 30; bit > 0; bit /= 2)
        if ((root + bit) * (root + bit) <= number)
            root += bit;
    return root;
}

PRIMITIVE(square_root)
{
    int64_t root = floor_of_root(arguments[0]);
    if (root * root != integer_of(arguments[0]))
        fail_on_fraction();
    return make_integer(root);
}

PRIMITIVE(root_and_remainder)
{
    int64_t root = floor_of_root(arguments[0]);
    /* Integers need no roots. */
    return make_values((value[]){make_integer(root), make_integer(integer_of(arguments[0]) - root * root)},
                       2);
}

PRIMITIVE(shift)
{
    int64_t number = expect_integer(arguments[0]), bits = expect_integer(arguments[1]);
    int distance = llabs(bits) < 63 ? llabs(bits) : 63;
    return make_integer(bits < 0 ? number >> distance : checked(number * ((wide_integer)1 << distance)));
}

static inline enum order compare_integers(value left, value right)
{
    return order_of(expect_integer(left), expect_integer(right));
}

PRIMITIVE(compare)
{
    return are_ordered(arguments, count, compare_integers);
}

PRIMITIVE(is_number)
{
    return make_boolean(is_integer(arguments[0]));
}

static unsigned optional_radix(const value *arguments, size_t count)
{
    return count > 1 ? expect_index(arguments[1], 2, 37) : 10;
}

PRIMITIVE(number_to_string)
{
    struct text *text = text_begin();
    text_add_integer(text, expect_integer(arguments[0]), optional_radix(arguments, count));
    return text_to_string(text);
}

PRIMITIVE(string_to_number)
{
    struct text *text = text_begin();
    text_add_string(text, expect(arguments[0], types.string));
    return text_to_integer(text, optional_radix(arguments, count));
}

const struct primitive number_primitives[] = {
    {"+", add, 0, ANY, 0},
    {"-", subtract, 1, ANY, 0},
    {"*", multiply, 0, ANY, 0},
    {"/", divide, 1, ANY, 0},
    {"1+", add_variant, 1, 1, 1},
    {"1-", add_variant, 1, 1, -1},
    {"quotient", divide_with_remainder, 2, 2, QUOTIENT},
    {"remainder", divide_with_remainder, 2, 2, REMAINDER},
    {"modulo", divide_with_remainder, 2, 2, FLOORED | REMAINDER},
    {"truncate-quotient", divide_with_remainder, 2, 2, QUOTIENT},
    {"truncate-remainder", divide_with_remainder, 2, 2, REMAINDER},
    {"floor-quotient", divide_with_remainder, 2, 2, FLOORED | QUOTIENT},
    {"floor-remainder", divide_with_remainder, 2, 2, FLOORED | REMAINDER},
    {"abs", absolute, 1, 1, 0},
    {"min", minimum, 1, ANY, 0},
    {"max", maximum, 1, ANY, 0},
    {"gcd", gcd, 0, ANY, 0},
    {"lcm", lcm, 0, ANY, 0},
    {"expt", power, 2, 2, 0},
    {"sqrt", square_root, 1, 1, 0},
    {"exact-integer-sqrt", root_and_remainder, 1, 1, 0},
    {"floor", same_integer, 1, 1, 0},
    {"ceiling", same_integer, 1, 1, 0},
    {"round", same_integer, 1, 1, 0},
    {"truncate", same_integer, 1, 1, 0},
    {"inexact->exact", same_integer, 1, 1, 0},
    {"logand", logand, 0, ANY, 0},
    {"logior", logior, 0, ANY, 0},
    {"logxor", logxor, 0, ANY, 0},
    {"lognot", lognot, 1, 1, 0},
    {"logcount", logcount, 1, 1, 0},
    {"ash", shift, 2, 2, 0},
    {"=", compare, 0, ANY, SAME},
    {"<", compare, 0, ANY, LESS},
    {">", compare, 0, ANY, GREATER},
    {"<=", compare, 0, ANY, LESS | SAME},
    {">=", compare, 0, ANY, GREATER | SAME},
    {"zero?", has_sign, 1, 1, SAME},
    {"positive?", has_sign, 1, 1, GREATER},
    {"negative?", has_sign, 1, 1, LESS},
    {"exact?", has_sign, 1, 1, LESS | SAME | GREATER},
    {"inexact?", has_sign, 1, 1, 0},
    {"even?", has_parity, 1, 1, 0},
    {"odd?", has_parity, 1, 1, 1},
    {"number?", is_number, 1, 1, 0},
    {"integer?", is_number, 1, 1, 0},
    {"exact-integer?", is_number, 1, 1, 0},
    {"rational?", is_number, 1, 1, 0},
    {"real?", is_number, 1, 1, 0},
    {"number->string", number_to_string, 1, 2, 0},
    {"string->number", string_to_number, 1, 2, 0},
    {0},
};
