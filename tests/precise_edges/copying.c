/* lgc_copy from a source that another thread changes. A page fault stands for that thread, so that its
 * stores always come in the middle of the copy. */
#include "precise/test.h"

#include <signal.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    COUNT = 4096,
};

static struct vector **source;
static struct pair **young;
static char *guarded_page;

static void store_at_both_ends(int signal)
{
    (void)signal;
    mprotect(guarded_page, PAGE_BYTES, PROT_READ | PROT_WRITE);
    set_item(source, 0, *young);
    set_item(source, COUNT - 1, *young);
}

static void interrupt_halfway(void)
{
    char *middle = (char *)&(*source)->items[COUNT / 2];
    guarded_page = middle - (uintptr_t)middle % PAGE_BYTES;
    struct sigaction action = {.sa_handler = store_at_both_ends, .sa_flags = (int)SA_RESETHAND};
    assert_int_equal(sigaction(SIGSEGV, &action, NULL), 0);
    assert_int_equal(mprotect(guarded_page, PAGE_BYTES, PROT_NONE), 0);
}

GENCON_TEST(a_copy_keeps_a_young_object_that_is_stored_in_its_source_meanwhile, "poison")
{
    source = keep(new_vector(COUNT));
    struct vector **destination = keep(new_vector(COUNT));
    collect();
    young = keep(new_pair(1));
    interrupt_halfway();
    lgc_copy(thread, *destination, (*destination)->items, (*source)->items, COUNT);
    assert_true(lgc_collect_local());

    void *first = (*destination)->items[0], *last = (*destination)->items[COUNT - 1];
    assert_true(first || last);
    assert_ptr_equal(first ?: *young, *young);
    assert_ptr_equal(last ?: *young, *young);
}
