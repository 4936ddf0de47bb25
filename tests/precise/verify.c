/* Mistakes that the option verify names. */
#include "test.h"

static struct pair *old_pair(void)
{
    struct pair **root = keep(new_pair(0));
    collect();
    return *root;
}

/* An address that held a pair until the last collection. */
static struct pair *stale_pair(void)
{
    struct pair *pair = new_pair(1);
    collect();
    return pair;
}

MISUSE(a_plain_store_to_an_old_object, "verify", "verify: ", "missed barrier", "pair", "rest")
{
    struct pair *old = old_pair();
    old->rest = new_pair(1);
    lgc_collect_local();
}

MISUSE(a_plain_store_to_an_old_element, "verify", "missed barrier", "vector", "4321")
{
    struct vector **vector = keep(new_vector(5000));
    collect();
    struct pair *young = new_pair(1);
    (*vector)->items[4321] = young;
    collect();
}

static void *outside_value;

static void trace_outside(lgc_visitor *visitor, void *object)
{
    (void)object;
    lgc_visit(visitor, &outside_value, 1);
}

MISUSE(a_change_outside_the_heap_without_notice, "verify", "missed barrier", "table")
{
    keep(lgc_alloc(thread, define_type((lgc_type_info){"table", 16, .trace = trace_outside}), 16));
    collect();
    outside_value = new_pair(1);
    lgc_collect_local();
}

MISUSE(storing_a_stale_address, "verify", "verify: ", "missed root", "pair", "first")
{
    struct pair **holder = keep(new_pair(0)), *stale = stale_pair();
    lgc_store(thread, *holder, &(*holder)->first, stale);
}

MISUSE(storing_a_stale_address_under_optthruput, "verify,policy=optthruput", "missed root", "pair", "first")
{
    storing_a_stale_address();
}

MISUSE(giving_a_new_object_a_stale_address, "verify", "missed root", "pair", "rest")
{
    new_pair(0);
    struct pair *stale = stale_pair(), *holder = new_pair(2);
    holder->rest = stale;
    keep(holder);
    collect();
}

MISUSE(storing_into_a_stale_object, "verify", "missed root")
{
    struct pair *stale = stale_pair();
    lgc_store(thread, stale, &stale->first, NULL);
}

MISUSE(storing_into_a_poisoned_object, "verify,poison", "missed root")
{
    storing_into_a_stale_object();
}

MISUSE(a_stale_address_in_named_roots, "verify", "missed root", "symbol table")
{
    static void *slot;
    char name[] = "symbol table";
    lgc_roots_add_slots(thread, name, &slot, 1);
    name[0] = '\0';
    slot = stale_pair();
    collect();
}

MISUSE(a_stale_address_in_a_frame, "verify", "missed root", "frame")
{
    void *local = stale_pair();
    lgc_frame frame;
    lgc_frame_push(thread, &frame, &local, 1);
    collect();
}

MISUSE(an_interior_address_in_a_field, "verify", "verify: ", "pair", "first")
{
    struct pair *holder = old_pair();
    holder->first = (struct pair *)&holder->number;
    collect();
}

MISUSE(a_slot_outside_the_object, "verify", "pair", "outside")
{
    struct pair **holder = keep(new_pair(0)), *other = new_pair(1);
    lgc_store(thread, *holder, &other->first, NULL);
}

MISUSE(a_slot_that_is_no_field, "verify", "pair", "field")
{
    struct pair *holder = new_pair(0);
    lgc_store(thread, holder, &holder->number, holder);
}

MISUSE(an_unknown_type_on_the_inline_path, "verify", "type", "4321")
{
    new_pair(0);
    lgc_alloc(thread, 4321, 32);
}

MISUSE(too_small_a_size_on_the_inline_path, "verify", "pair", "24")
{
    new_pair(0);
    lgc_alloc(thread, pair_type, 24);
}

MISUSE(an_overwritten_header, "verify", "header", "overwritten")
{
    struct bytes **overrun = keep(new_bytes(32));
    keep(new_pair(1));
    memset((*overrun)->data, 0x77, 32);
    collect();
}

/* The padding puts the frame below anything that the collection's own calls overwrite. */
__attribute__((noinline)) static void return_without_popping(void)
{
    struct {
        lgc_frame frame;
        void *slots[8192];
    } locals = {0};
    lgc_frame_push(thread, &locals.frame, locals.slots, 1);
}

MISUSE(a_frame_that_was_never_popped, "verify", "frame", "pop")
{
    return_without_popping();
    collect();
}

MISUSE(allocating_over_a_frame_that_was_never_popped, "verify", "lgc_alloc", "never popped")
{
    return_without_popping();
    new_pair(1);
}

COLLECTING_TEST(poison_overwrites_what_died_or_moved, MOVING)
{
    assert_true(lgc_pin(thread, new_bytes(MIB)));
    struct pair *dead = new_pair(1), *moved = new_pair(2);
    keep(moved);
    lgc_collect_local();
    assert_filled(&dead->first, 0xdb, 2 * sizeof(void *));
    assert_filled(&moved->first, 0xdb, 2 * sizeof(void *));
}
