/* The configuration as it is reported. The other files show that each option has its effect. */
#include "management/harness/test.h"

#include <ctype.h>

/* clang-format off */
#define MEMBER(name) {#name, offsetof(lgc_config, name)}
/* clang-format on */

static const struct {
    const char *name;
    size_t offset;
} members[] = {
    MEMBER(policy),
    MEMBER(young_collector),
    MEMBER(old_collector),
    MEMBER(gc_threads),
    MEMBER(concurrent_threads),
    MEMBER(dynamic_threads),
    MEMBER(explicit_gc),
    MEMBER(explicit_gc_concurrent),
    MEMBER(pause_target),
    MEMBER(gc_time_ratio),
    MEMBER(min_heap),
    MEMBER(initial_heap),
    MEMBER(max_heap),
    MEMBER(softmx),
    MEMBER(compressed_references),
    MEMBER(compressed_references_mode),
    MEMBER(object_alignment),
    MEMBER(address_bits),
    MEMBER(min_nursery),
    MEMBER(max_nursery),
    MEMBER(new_ratio),
    MEMBER(buffers),
    MEMBER(min_buffer),
    MEMBER(initial_buffer),
    MEMBER(buffer_waste),
    MEMBER(initial_tenure),
    MEMBER(max_tenure),
    MEMBER(single_pool),
    MEMBER(large_object_area),
    MEMBER(off_heap_from),
    MEMBER(compact),
    MEMBER(continuations),
    MEMBER(unload_after),
    MEMBER(excessive_ratio),
    MEMBER(checkpoint_threads),
    MEMBER(concurrent_mark),
    MEMBER(quantum),
    MEMBER(utilization),
};

#define ALL_CHOSEN                                                                                           \
    "gc-threads=3,dynamic-threads=on,explicit-gc=off,gc-time-ratio=19,min-heap=6m,initial-heap=10m,"         \
    "softmx=40m,max-heap=64m,min-nursery=2m,max-nursery=8m,min-buffer=128,initial-buffer=4k,"                \
    "buffer-waste=1k,initial-tenure=2,max-tenure=9,single-pool,large-object-area=on,off-heap-from=3m,"       \
    "compact=never,continuations=started,unload-after=77,excessive-ratio=80,checkpoint-threads=2"

/* A setting that the policy or the door lacks must be absent, whatever the option said. */
static void assert_setting(const char *key, bool exists, lgc_setting_state state, uint64_t number)
{
    lgc_setting setting = setting_of(key);
    if (!exists) {
        state = LGC_SETTING_ABSENT;
        number = 0;
    }
    if (setting.state != state || setting.number != number)
        fail_msg("%s is %zu in state %d, not %zu in state %d", key, (size_t)setting.number, setting.state,
                 (size_t)number, state);
}

static void assert_text(const char *key, bool exists, const char *text)
{
    assert_int_equal(setting_of(key).state, exists ? LGC_SETTING_INITIAL : LGC_SETTING_ABSENT);
    if (exists)
        assert_string_equal(setting_of(key).text, text);
}

TEST_UNDER(ANY_POLICY, each_member_has_a_key_that_gives_the_same_value)
{
    start(ALL_CHOSEN);
    lgc_config config;
    lgc_get_config(&config, sizeof config);
    assert_int_equal(COUNT_OF(members) * sizeof(lgc_setting), sizeof config);
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        char key[32] = "";
        char shouted[32] = "";
        for (size_t at = 0; members[i].name[at]; at++) {
            key[at] = members[i].name[at] == '_' ? '-' : members[i].name[at];
            shouted[at] = (char)toupper(members[i].name[at]);
        }
        assert_string_equal(lgc_setting_key(i), key);
        const lgc_setting *member = (const lgc_setting *)((const char *)&config + members[i].offset);
        lgc_setting found = setting_of(i % 2 ? key : shouted);
        assert_int_equal(found.state, member->state);
        assert_int_equal(found.number, member->number);
        assert_string_equal(found.text ? found.text : "", member->text ? member->text : "");
    }
    assert_null(lgc_setting_key(COUNT_OF(members)));
    lgc_setting setting;
    assert_false(lgc_lookup_setting("max", &setting));
    assert_false(lgc_lookup_setting("max-heaps", &setting));
}

TEST_UNDER(ANY_POLICY, chosen_values_are_reported_where_they_apply)
{
    start(ALL_CHOSEN);
    bool collects = under(COLLECTING);
    bool moves = door_is_precise && collects;
    assert_setting("gc-threads", collects, LGC_SETTING_CURRENT, 3);
    assert_setting("dynamic-threads", collects, LGC_SETTING_CURRENT, 1);
    assert_setting("explicit-gc", true, LGC_SETTING_CURRENT, 0);
    assert_setting("gc-time-ratio", collects, LGC_SETTING_CURRENT, 19);
    assert_setting("min-heap", true, LGC_SETTING_CURRENT, 6 * MIB);
    assert_setting("initial-heap", true, LGC_SETTING_INITIAL, 10 * MIB);
    assert_setting("softmx", true, LGC_SETTING_CURRENT, 40 * MIB);
    assert_setting("max-heap", true, LGC_SETTING_CURRENT, 64 * MIB);
    assert_setting("min-nursery", under(GENERATIONAL), LGC_SETTING_CURRENT, 2 * MIB);
    assert_setting("max-nursery", under(GENERATIONAL), LGC_SETTING_CURRENT, 8 * MIB);
    assert_setting("buffers", door_is_precise, LGC_SETTING_INITIAL, 1);
    assert_setting("min-buffer", door_is_precise, LGC_SETTING_INITIAL, 128);
    assert_setting("initial-buffer", door_is_precise, LGC_SETTING_INITIAL, 4 * KIB);
    assert_setting("buffer-waste", door_is_precise, LGC_SETTING_INITIAL, KIB);
    assert_setting("initial-tenure", under(GENERATIONAL), LGC_SETTING_INITIAL, 2);
    assert_setting("max-tenure", under(GENERATIONAL), LGC_SETTING_INITIAL, 9);
    assert_setting("single-pool", true, LGC_SETTING_INITIAL, 1);
    assert_setting("large-object-area", true, LGC_SETTING_INITIAL, collects);
    assert_setting("off-heap-from", door_is_precise, LGC_SETTING_INITIAL, 3 * MIB);
    assert_text("compact", moves, "never");
    assert_text("continuations", door_is_precise, "started");
    assert_setting("unload-after", under(GENERATIONAL), LGC_SETTING_INITIAL, 77);
    assert_setting("excessive-ratio", moves, LGC_SETTING_INITIAL, 80);
    assert_setting("checkpoint-threads", collects, LGC_SETTING_CURRENT, 2);
}

TEST_UNDER(COLLECTING, defaults_are_reported)
{
    start("");
    assert_setting("gc-threads", true, LGC_SETTING_CURRENT, statistics_now().most_threads);
    assert_setting("dynamic-threads", true, LGC_SETTING_CURRENT, 1);
    assert_setting("explicit-gc", true, LGC_SETTING_CURRENT, 1);
    assert_setting("gc-time-ratio", false, LGC_SETTING_ABSENT, 0);
    assert_setting("initial-heap", true, LGC_SETTING_INITIAL, heap_now().usage.total_bytes);
    assert_setting("min-heap", true, LGC_SETTING_CURRENT, setting_of("initial-heap").number);
    assert_setting("max-heap", true, LGC_SETTING_CURRENT, heap_now().usage.max_bytes);
    assert_setting("softmx", true, LGC_SETTING_CURRENT, 0);
    assert_setting("min-buffer", door_is_precise, LGC_SETTING_INITIAL, 256);
    assert_setting("initial-buffer", door_is_precise, LGC_SETTING_INITIAL, 2 * KIB);
    assert_setting("buffer-waste", door_is_precise, LGC_SETTING_INITIAL, 512);
    assert_setting("initial-tenure", under(GENERATIONAL), LGC_SETTING_INITIAL, 4);
    assert_setting("max-tenure", under(GENERATIONAL), LGC_SETTING_INITIAL, 14);
    assert_setting("single-pool", true, LGC_SETTING_INITIAL, 0);
    assert_setting("large-object-area", true, LGC_SETTING_INITIAL, door_is_precise);
    assert_setting("off-heap-from", door_is_precise, LGC_SETTING_INITIAL, 8 * MIB);
    assert_text("compact", door_is_precise, "auto");
    assert_text("continuations", door_is_precise, "created");
    assert_setting("unload-after", under(GENERATIONAL), LGC_SETTING_INITIAL, 1024);
    assert_setting("excessive-ratio", door_is_precise, LGC_SETTING_INITIAL, 95);
    assert_setting("checkpoint-threads", true, LGC_SETTING_CURRENT, 1);
}

TEST_UNDER(ANY_POLICY, policy_decides_the_collectors_and_what_is_absent)
{
    start("");
    assert_text("policy", true, tested_policy());
    assert_text("young-collector", under(GENERATIONAL), collector_at(0).name);
    assert_text("old-collector", true, collector_at(global_collector()).name);
    assert_int_equal(setting_of("new-ratio").state,
                     under(GENERATIONAL) ? LGC_SETTING_CURRENT : LGC_SETTING_ABSENT);
    assert_int_equal(setting_of("concurrent-threads").state,
                     under(GENERATIONAL | OPTAVGPAUSE) ? LGC_SETTING_CURRENT : LGC_SETTING_ABSENT);
    assert_setting("pause-target", under(BALANCED | METRONOME), LGC_SETTING_INITIAL,
                   (under(BALANCED) ? 200 : 3) * MILLISECOND_NS);
    assert_setting("compressed-references-mode", false, LGC_SETTING_ABSENT, 0);
    assert_int_equal(setting_of("explicit-gc-concurrent").number, 0);
    assert_setting("compressed-references", true, LGC_SETTING_INITIAL, 0);
    assert_setting("address-bits", true, LGC_SETTING_INITIAL, 8 * sizeof(void *));
}

TEST_UNDER(ANY_POLICY, object_alignment_is_the_most_that_all_objects_have)
{
    start("");
    uintptr_t address_bits = 0;
    for (size_t bytes = 16; bytes < 200; bytes++)
        address_bits |= (uintptr_t)new_blob(bytes);
    assert_setting("object-alignment", true, LGC_SETTING_INITIAL, address_bits & -address_bits);
}

TEST_UNDER(COLLECTING, initial_values_stay_while_the_heap_changes)
{
    start("");
    lgc_setting before[COUNT_OF(members)];
    for (size_t i = 0; i < COUNT_OF(members); i++)
        before[i] = setting_of(lgc_setting_key(i));
    keep_blobs(8 * MIB, SMALL_BYTES);
    assert_true(lgc_set_softmx(32 * MIB, NULL));
    assert_true(lgc_checkpoint(NULL));
    assert_true(lgc_restore("max-heap=40m,gc-threads=3,explicit-gc=off,checkpoint-threads=2", NULL));
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (before[i].state == LGC_SETTING_INITIAL)
            assert_setting(lgc_setting_key(i), true, LGC_SETTING_INITIAL, before[i].number);
}
