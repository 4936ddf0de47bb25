#include "values.h"

#include "run.h"

#define BOX_TAG (UINT64_C(0xfffc) << 48)
#define BOX_IGNORED_BITS (UINT64_C(3) << 47)

/* With low tags, an aligned address is an immediate. */
static const uint8_t reference_tags[] = {[UNTAGGED] = 0x01, [LOW_TAGS] = 0x8a, [NAN_BOXING] = 0x05};

lgc_tagging tagging_of_run(void)
{
    REQUIRE(settings.tagging <= NAN_BOXING, "there is no such tagging");
    if (settings.tagging == NAN_BOXING)
        return (lgc_tagging){reference_tags[NAN_BOXING], BOX_TAG, BOX_IGNORED_BITS};
    return (lgc_tagging){.low_tags = settings.tagging == LOW_TAGS ? reference_tags[LOW_TAGS] : 0};
}

static uintptr_t low_tag(struct random *dice, bool of_reference)
{
    for (;;) {
        uintptr_t tag = below(dice, 8);
        if ((reference_tags[settings.tagging] >> tag & 1) == of_reference)
            return tag;
    }
}

static uintptr_t high_tag(struct random *dice)
{
    return settings.tagging == NAN_BOXING ? BOX_TAG | (roll(dice) & BOX_IGNORED_BITS) : 0;
}

struct value reference_to(struct random *dice, struct node *node, void *object)
{
    uintptr_t word = (uintptr_t)object | low_tag(dice, true);
    return (struct value){node, (void *)(word | high_tag(dice))};
}

lgc_handle *handle_for(lgc_thread *thread, void *object)
{
    lgc_handle *handle = lgc_handle_new(thread, reference_to(&(struct random){0}, NULL, object).word);
    REQUIRE(handle, "no handle");
    return handle;
}

void *object_in(lgc_thread *thread, const lgc_handle *handle)
{
    return object_of((struct value){NULL, lgc_handle_get(thread, handle)});
}

static uintptr_t immediate_word(struct random *dice, uintptr_t decoy)
{
    static uint64_t outside_the_heap;
    switch (below(dice, 4)) {
    case 0:
        return (uintptr_t)reference_to(dice, NULL, &outside_the_heap).word;
    case 1:
        decoy |= low_tag(dice, false);
        return decoy | high_tag(dice);
    case 2:
        decoy = (uintptr_t)reference_to(dice, NULL, (void *)decoy).word;
        return decoy ^ UINT64_C(1) << (49 + below(dice, 15));
    default:
        decoy = roll(dice) & ~UINT64_C(7);
        return decoy | low_tag(dice, false);
    }
}

struct value immediate(struct random *dice, const void *decoy)
{
    uintptr_t word = 0;
    while (!word)
        word = immediate_word(dice, (uintptr_t)decoy);
    return (struct value){NULL, (void *)word};
}
