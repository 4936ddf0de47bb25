#include "value.h"

#include "array.h"

#include <string.h>

/* 512 MB of postponed comparisons. Circular data can postpone them without end. */
enum {
    MOST_POSTPONED = 32 << 20
};

int64_t list_length(value list)
{
    int64_t length = 0;
    /* In a circular list, `list` catches up with a pointer that goes half as fast. */
    for (value slow = list; is_pair(list);) {
        list = cdr(list);
        if (++length % 2 == 0)
            slow = cdr(slow);
        if (list == slow)
            return -1;
    }
    return list == NIL ? length : -1;
}

struct comparison {
    value left;
    value right;
};

/* In place of recursion, since data may be of any depth. Comparing does not allocate, so it is no root. */
static struct {
    ARRAY_MEMBERS(struct comparison);
} postponed;

static void postpone(value left, value right)
{
    if (left == right)
        return;
    if (postponed.count == MOST_POSTPONED)
        fail("equal?: the data is circular or too large");
    ARRAY_ADD(&postponed, (struct comparison){left, right});
}

/* Compares the two objects themselves, and postpones their parts. */
static bool are_alike(value left, value right)
{
    if (is_pair(left) && is_pair(right)) {
        postpone(cdr(left), cdr(right));
        postpone(car(left), car(right));
        return true;
    }
    if (has_type(left, types.vector) && has_type(right, types.vector)) {
        const struct vector *one = left, *other = right;
        if (one->length != other->length)
            return false;
        for (size_t i = one->length; i-- > 0;)
            postpone(one->items[i], other->items[i]);
        return true;
    }
    const struct string *one = left, *other = right;
    return has_type(left, types.string) && has_type(right, types.string) && one->length == other->length &&
           memcmp(one->characters, other->characters, one->length * sizeof(uint32_t)) == 0;
}

bool is_equal(value left, value right)
{
    postponed.count = 0;
    postpone(left, right);
    while (postponed.count > 0) {
        struct comparison next = postponed.items[--postponed.count];
        if (!are_alike(next.left, next.right))
            return false;
    }
    return true;
}
