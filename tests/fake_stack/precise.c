#include "off_stack.h"
#include "precise/test.h"

enum {
    HELD = 100
};

COLLECTING_TEST(a_fake_frame_of_a_conservative_stack_is_a_root, MOVING)
{
    reattach(LGC_CONSERVATIVE_STACK);
    struct pair *held[HELD];
    assert_off_stack(held);
    for (size_t i = 0; i < HELD; i++)
        held[i] = new_pair(i);
    collect_both_ways();
    for (size_t i = 0; i < HELD; i++)
        assert_pair(held[i], i);
}
