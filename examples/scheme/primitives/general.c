/* What applies to values of every type, and control. */
#include "primitives.h"

#define PREDICATE(name, truth)                                                                               \
    PRIMITIVE(name)                                                                                          \
    {                                                                                                        \
        value any = arguments[0];                                                                            \
        return make_boolean(truth);                                                                          \
    }

PREDICATE(test_false, any == FALSE)
PREDICATE(test_boolean, any == FALSE || any == TRUE)
PREDICATE(test_null, any == NIL)
PREDICATE(test_pair, is_pair(any))
PREDICATE(test_list, list_length(any) >= 0)
PREDICATE(test_symbol, is_symbol(any))
PREDICATE(test_character, tag_of(any) == TAG_CHARACTER)
PREDICATE(test_string, has_type(any, types.string))
PREDICATE(test_vector, has_type(any, types.vector))
PREDICATE(test_hash_table, has_type(any, types.hash_table))
PREDICATE(test_procedure,
          is_primitive(any) || has_type(any, types.closure) || has_type(any, types.continuation))

PRIMITIVE(test_equivalence)
{
    for (size_t i = 1; i < count; i++)
        if (!are_equivalent(arguments[i - 1], arguments[i]))
            return FALSE;
    return TRUE;
}

PRIMITIVE(values)
{
    return make_values(arguments, count);
}

PRIMITIVE(values_to_list)
{
    value result = arguments[0];
    return has_type(result, types.values) ? ((struct box *)result)->content : cons(result, NIL);
}

PRIMITIVE(collect)
{
    lgc_collect(LGC_CAUSE_EXPLICIT);
    return UNSPECIFIED;
}

PRIMITIVE(quit)
{
    value status = count > 0 ? arguments[0] : TRUE;
    finish(is_integer(status) ? (int)(integer_of(status) & 0xFF) : status == FALSE);
}

const struct primitive general_primitives[] = {
    {"not", test_false, 1, 1, 0},
    {"boolean?", test_boolean, 1, 1, 0},
    {"null?", test_null, 1, 1, 0},
    {"pair?", test_pair, 1, 1, 0},
    {"list?", test_list, 1, 1, 0},
    {"symbol?", test_symbol, 1, 1, 0},
    {"char?", test_character, 1, 1, 0},
    {"string?", test_string, 1, 1, 0},
    {"vector?", test_vector, 1, 1, 0},
    {"hash-table?", test_hash_table, 1, 1, 0},
    {"procedure?", test_procedure, 1, 1, 0},
    {"eq?", test_equivalence, 0, ANY, BY_IDENTITY},
    {"eqv?", test_equivalence, 0, ANY, BY_IDENTITY},
    {"equal?", test_equivalence, 0, ANY, BY_CONTENT},
    {"apply", NULL, 2, ANY, CONTROL_APPLY},
    {"call/cc", NULL, 1, 1, CONTROL_CAPTURE},
    {"call-with-current-continuation", NULL, 1, 1, CONTROL_CAPTURE},
    {"values", values, 0, ANY, 0},
    {"%values->list", values_to_list, 1, 1, 0},
    {"gc", collect, 0, 0, 0},
    {"exit", quit, 0, 1, 0},
    {0},
};
