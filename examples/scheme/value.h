/* How Scheme's values are represented. The low bits of a word say what it is:
 *
 *     000  an object in the collector's heap     x01  a 62-bit integer
 *     010  a character                           100  a primitive, which is a static struct
 *     110  a constant such as #t
 *
 * Only the first is a reference, which is what the collector assumes unless lgc_setup says otherwise.
 * NULL marks a variable that has no value yet. */
#ifndef SCHEME_VALUE_H
#define SCHEME_VALUE_H

#include <lucidgc/lucidgc.h>

typedef void *value;

enum {
    TAG_BITS = 3,
    TAG_MASK = 7,
    TAG_CHARACTER = 2,
    TAG_PRIMITIVE = 4,
    TAG_CONSTANT = 6,
};

#define CONSTANT(number) ((value)((uintptr_t)(number) << TAG_BITS | TAG_CONSTANT))
#define FALSE CONSTANT(0)
#define TRUE CONSTANT(1)
#define NIL CONSTANT(2)
#define UNSPECIFIED CONSTANT(3)
#define OUTPUT_PORT CONSTANT(4)
#define ERROR_PORT CONSTANT(5)

#define LARGEST_INTEGER ((INT64_C(1) << 61) - 1)
#define SMALLEST_INTEGER (-LARGEST_INTEGER - 1)

struct pair {
    lgc_header header;
    value car;
    value cdr;
};

struct vector {
    lgc_header header;
    size_t length;
    value items[];
};

struct string {
    lgc_header header;
    size_t length;
    uint32_t characters[];
};

struct symbol {
    lgc_header header;
    struct string *name;
    value global;
    const struct special_form *form; /* NULL unless it is a keyword */
    bool is_assigned;                /* some set! names it, so local variables of this name need a box */
};

/* A variable that closures share. The type `values` has the same layout, and holds a list. */
struct box {
    lgc_header header;
    value content;
};

struct closure {
    lgc_header header;
    const struct code *code;
    value captured[];
};

/* A piece of the machine's stack. It never changes, so continuations can share it. */
struct segment {
    lgc_header header;
    struct segment *older;
    uint32_t length;
    uint32_t total_words; /* with all older segments */
    value words[];
};

struct continuation {
    lgc_header header;
    struct segment *stack;
    const struct instruction *resume;
};

struct hash_table {
    lgc_header header;
    struct vector *buckets; /* of association lists */
    size_t count;
};

/* The numbers that the collector gave to the layouts above. */
struct types {
    lgc_type pair, vector, string, symbol, box, values, closure, segment, continuation, hash_table;
};
extern struct types types;

static inline unsigned tag_of(value any)
{
    return (uintptr_t)any & TAG_MASK;
}

static inline bool has_type(value any, lgc_type type)
{
    return tag_of(any) == 0 && lgc_type_of(any) == type;
}

static inline bool is_integer(value any)
{
    return ((uintptr_t)any & 3) == 1;
}

static inline value make_integer(int64_t number)
{
    return (value)((uintptr_t)number << 2 | 1);
}

static inline int64_t integer_of(value integer)
{
    return (intptr_t)integer >> 2;
}

static inline value make_character(uint32_t code_point)
{
    return (value)((uintptr_t)code_point << TAG_BITS | TAG_CHARACTER);
}

static inline uint32_t character_of(value character)
{
    return (uintptr_t)character >> TAG_BITS;
}

static inline value make_boolean(bool truth)
{
    return truth ? TRUE : FALSE;
}

static inline bool is_pair(value any)
{
    return has_type(any, types.pair);
}

static inline bool is_symbol(value any)
{
    return has_type(any, types.symbol);
}

static inline value car(value pair)
{
    return ((struct pair *)pair)->car;
}

static inline value cdr(value pair)
{
    return ((struct pair *)pair)->cdr;
}

/* -1 for anything but a proper list. */
int64_t list_length(value list);

bool is_equal(value left, value right);

#endif
