#include "primitives.h"

#include <string.h>

static struct pair *expect_pair(value argument)
{
    return expect(argument, types.pair);
}

PRIMITIVE(make_pair)
{
    struct pair *pair = allocate(types.pair, sizeof *pair);
    pair->car = arguments[0];
    pair->cdr = arguments[1];
    return pair;
}

PRIMITIVE(get_car)
{
    return expect_pair(arguments[0])->car;
}

PRIMITIVE(get_cdr)
{
    return expect_pair(arguments[0])->cdr;
}

/* cadr and its kin do what their names spell, from right to left. */
PRIMITIVE(follow_name)
{
    const char *name = current_primitive->name;
    value part = arguments[0];
    for (size_t i = strlen(name) - 2; i > 0; i--)
        part = name[i] == 'a' ? expect_pair(part)->car : expect_pair(part)->cdr;
    return part;
}

PRIMITIVE(set_car)
{
    struct pair *pair = expect_pair(arguments[0]);
    STORE(pair, car, arguments[1]);
    return UNSPECIFIED;
}

PRIMITIVE(set_cdr)
{
    struct pair *pair = expect_pair(arguments[0]);
    STORE(pair, cdr, arguments[1]);
    return UNSPECIFIED;
}

PRIMITIVE(list)
{
    return make_list(arguments, count, NIL);
}

PRIMITIVE(list_with_tail)
{
    return make_list(arguments, count - 1, arguments[count - 1]);
}

PRIMITIVE(repeat)
{
    value result = NIL;
    for (size_t left = expect_index(arguments[0], 0, ANY); left > 0; left--)
        result = cons(count > 1 ? arguments[1] : NIL, result);
    return result;
}

PRIMITIVE(length)
{
    return make_integer(expect_list(arguments[0]));
}

PRIMITIVE(append)
{
    struct list_builder result = {NIL, NULL};
    PROTECT(result);
    for (size_t i = 0; i + 1 < count; i++)
        for (expect_list(arguments[i]); arguments[i] != NIL; arguments[i] = cdr(arguments[i]))
            list_add(&result, car(arguments[i]));
    return list_finish(&result, count > 0 ? arguments[count - 1] : NIL);
}

static value last_pair_of(value list)
{
    while (is_pair(list) && is_pair(cdr(list)))
        list = cdr(list);
    return list;
}

PRIMITIVE(last_pair)
{
    return arguments[0] == NIL ? NIL : last_pair_of(expect_pair(arguments[0]));
}

PRIMITIVE(append_in_place)
{
    value result = count > 0 ? arguments[--count] : NIL;
    while (count-- > 0) {
        if (expect_list(arguments[count]) > 0) {
            struct pair *last = last_pair_of(arguments[count]);
            STORE(last, cdr, result);
            result = arguments[count];
        }
    }
    return result;
}

PRIMITIVE(list_copy)
{
    struct list_builder result = {NIL, NULL};
    PROTECT(result);
    for (; is_pair(arguments[0]); arguments[0] = cdr(arguments[0]))
        list_add(&result, car(arguments[0]));
    return list_finish(&result, arguments[0]);
}

PRIMITIVE(list_head)
{
    struct list_builder result = {NIL, NULL};
    PROTECT(result);
    for (size_t left = expect_index(arguments[1], 0, ANY); left > 0; left--) {
        list_add(&result, expect_pair(arguments[0])->car);
        arguments[0] = cdr(arguments[0]);
    }
    return result.list;
}

PRIMITIVE(reverse)
{
    value result = count > 1 ? arguments[1] : NIL;
    for (expect_list(arguments[0]); arguments[0] != NIL; arguments[0] = cdr(arguments[0]))
        result = cons(car(arguments[0]), result);
    return result;
}

PRIMITIVE(reverse_in_place)
{
    value result = count > 1 ? arguments[1] : NIL;
    for (expect_list(arguments[0]); arguments[0] != NIL;) {
        struct pair *pair = arguments[0];
        arguments[0] = pair->cdr;
        STORE(pair, cdr, result);
        result = pair;
    }
    return result;
}

PRIMITIVE(list_tail)
{
    value rest = arguments[0];
    for (size_t left = expect_index(arguments[1], 0, ANY); left > 0; left--)
        rest = expect_pair(rest)->cdr;
    return rest;
}

static struct pair *indexed_pair(value *arguments)
{
    value rest = list_tail(arguments, 2);
    if (rest == NIL)
        fail_on(arguments[1], "%s: out of range", current_primitive->name);
    return expect_pair(rest);
}

PRIMITIVE(list_ref)
{
    return indexed_pair(arguments)->car;
}

PRIMITIVE(list_set)
{
    struct pair *pair = indexed_pair(arguments);
    STORE(pair, car, arguments[2]);
    return arguments[2];
}

PRIMITIVE(find_member)
{
    for (value rest = arguments[1]; rest != NIL; rest = cdr(rest))
        if (are_equivalent(arguments[0], expect_pair(rest)->car))
            return rest;
    return FALSE;
}

PRIMITIVE(find_association)
{
    for (value rest = arguments[1]; rest != NIL; rest = cdr(rest))
        if (are_equivalent(arguments[0], expect_pair(expect_pair(rest)->car)->car))
            return car(rest);
    return FALSE;
}

PRIMITIVE(find_associated_value)
{
    value entry = find_association((value[]){arguments[1], arguments[0]}, 2);
    return entry == FALSE ? FALSE : cdr(entry);
}

PRIMITIVE(delete_all)
{
    struct list_builder result = {NIL, NULL};
    PROTECT(result);
    for (expect_list(arguments[1]); arguments[1] != NIL; arguments[1] = cdr(arguments[1]))
        if (!are_equivalent(arguments[0], car(arguments[1])))
            list_add(&result, car(arguments[1]));
    return result.list;
}

/* The accessors of two, three and four steps whose names end in these letters. */
#define ACCESSOR(letters)                                                                                    \
    {                                                                                                        \
        "c" letters "r", follow_name, 1, 1, 0                                                                \
    }
#define TWO_ACCESSORS(letters) ACCESSOR("a" letters), ACCESSOR("d" letters)
#define ACCESSORS(letters)                                                                                   \
    ACCESSOR(letters), TWO_ACCESSORS(letters), TWO_ACCESSORS("a" letters), TWO_ACCESSORS("d" letters)

const struct primitive list_primitives[] = {
    {"cons", make_pair, 2, 2, 0},
    {"car", get_car, 1, 1, 0},
    {"cdr", get_cdr, 1, 1, 0},
    ACCESSORS("aa"),
    ACCESSORS("ad"),
    ACCESSORS("da"),
    ACCESSORS("dd"),
    {"set-car!", set_car, 2, 2, 0},
    {"set-cdr!", set_cdr, 2, 2, 0},
    {"list", list, 0, ANY, 0},
    {"cons*", list_with_tail, 1, ANY, 0},
    {"make-list", repeat, 1, 2, 0},
    {"length", length, 1, 1, 0},
    {"append", append, 0, ANY, 0},
    {"append!", append_in_place, 0, ANY, 0},
    {"reverse", reverse, 1, 1, 0},
    {"append-reverse", reverse, 2, 2, 0},
    {"reverse!", reverse_in_place, 1, 2, 0},
    {"last-pair", last_pair, 1, 1, 0},
    {"list-copy", list_copy, 1, 1, 0},
    {"list-head", list_head, 2, 2, 0},
    {"take", list_head, 2, 2, 0},
    {"list-tail", list_tail, 2, 2, 0},
    {"drop", list_tail, 2, 2, 0},
    {"list-ref", list_ref, 2, 2, 0},
    {"list-set!", list_set, 3, 3, 0},
    {"memq", find_member, 2, 2, BY_IDENTITY},
    {"memv", find_member, 2, 2, BY_IDENTITY},
    {"member", find_member, 2, 2, BY_CONTENT},
    {"assq", find_association, 2, 2, BY_IDENTITY},
    {"assv", find_association, 2, 2, BY_IDENTITY},
    {"assoc", find_association, 2, 2, BY_CONTENT},
    {"assq-ref", find_associated_value, 2, 2, BY_IDENTITY},
    {"assv-ref", find_associated_value, 2, 2, BY_IDENTITY},
    {"assoc-ref", find_associated_value, 2, 2, BY_CONTENT},
    {"delq", delete_all, 2, 2, BY_IDENTITY},
    {"delv", delete_all, 2, 2, BY_IDENTITY},
    {"delete", delete_all, 2, 2, BY_CONTENT},
    {0},
};
