/* Changing the type of objects that exist. */
#include "api/precise/caller.h"
#include "api/precise/types.h"
#include "heap/precise/cards.h"
#include "heap/precise/find.h"
#include "policy/overlap.h"

struct swap {
    lgc_type old_number;
    lgc_type new_number;
    const lgc_type_info *new_info;
    lgc_convert convert;
    void *data;
    size_t smallest_bytes;
};

static void measure(char *object, void *context)
{
    struct swap *swap = context;
    if (lgc_type_of(object) == swap->old_number)
        swap->smallest_bytes = min_size(swap->smallest_bytes, object_bytes(object));
}

static bool is_making_instance(const struct precise_thread *thread, const struct swap *swap)
{
    return thread->wanted_bytes && thread->wanted_type == swap->old_number;
}

static void change(char *object, void *context)
{
    const struct swap *swap = context;
    if (lgc_type_of(object) != swap->old_number)
        return;
    *header_of(object) = (uint32_t)*header_of(object) | (uint64_t)swap->new_number << LGC_TYPE_SHIFT;
    if (swap->convert)
        swap->convert(object, swap->data);
    if (is_off_heap(object))
        off_heap_prefix(object)->has_references = true;
    if (card_rules.are_kept && (*header_of(object) & HEADER_OLD))
        cards_dirty(object, object_bytes(object));
}

/* `description` is NULL, or what the type is to exchange its own for. */
static bool swap_instances(struct swap swap, struct type *description, lgc_error *error)
{
    collector_lock();
    overlap_halt("type replaced");
    world_stop();
    threads_retire_buffers();
    struct type *type = type_find(swap.old_number);
    swap.smallest_bytes = SIZE_MAX;
    find_all_objects(measure, &swap);
    /* Most threads are stopped in the middle of an allocation. */
    FOR_EACH_THREAD (thread)
        if (is_making_instance(thread, &swap))
            swap.smallest_bytes = min_size(swap.smallest_bytes, thread->wanted_bytes);
    bool fits = swap.smallest_bytes >= swap.new_info->bytes;
    if (fits) {
        if (description)
            types_exchange_info(type, description);
        FOR_EACH_THREAD (thread)
            if (is_making_instance(thread, &swap))
                thread->wanted_type = swap.new_number;
        collector.busy = true;
        find_all_objects(change, &swap);
        collector.busy = false;
    } else {
        refuse_call(error,
                    "an instance of \"%.100s\" has %zu bytes, too small for the %zu of \"%.100s\"; instances "
                    "keep their size",
                    type->info.name, swap.smallest_bytes, swap.new_info->bytes, swap.new_info->name);
    }
    world_resume();
    collector_unlock();
    return fits;
}

static bool check_swappable(const char *function, lgc_thread *thread, lgc_type number, lgc_error *error)
{
    caller_check(function, thread);
    REQUIRE_IN(function, !caller_is_hook(), "a hook or a callback of the collector must not change types");
    if (!type_find(number))
        return refuse_call(error, NO_SUCH_TYPE, number);
    return number >= LGC_FIRST_RUNTIME_TYPE ||
           refuse_call(error, "the type \"%s\" is the library's own", type_find(number)->info.name);
}

bool lgc_type_redefine(lgc_thread *thread, lgc_type number, const lgc_type_info *info, size_t info_bytes,
                       lgc_convert convert, void *data, lgc_error *error)
{
    struct type *description =
        check_swappable(__func__, thread, number, error) ? type_accept(info, info_bytes, error) : NULL;
    if (!description)
        return false;
    const struct type *type = type_find(number);
    lgc_type_info *wanted = &description->info;
    bool keeps_owner = (!wanted->loader || wanted->loader == type->info.loader) &&
                       (!wanted->anonymous_owner ||
                        (type->info.anonymous_owner && wanted->anonymous_owner == type->keeper->owner));
    wanted->loader = type->info.loader;
    wanted->anonymous_owner = type->info.anonymous_owner;
    bool is_done =
        keeps_owner
            ? swap_instances((struct swap){number, number, wanted, convert, data, 0}, description, error)
            : refuse_call(error,
                          "the type \"%.100s\" cannot get another loader or owner; use lgc_type_replace",
                          type->info.name);
    type_free(description);
    return is_done;
}

bool lgc_type_replace(lgc_thread *thread, lgc_type number, lgc_type successor, lgc_convert convert,
                      void *data, lgc_error *error)
{
    return check_swappable(__func__, thread, number, error) &&
           check_swappable(__func__, thread, successor, error) &&
           swap_instances((struct swap){number, successor, &type_find(successor)->info, convert, data, 0},
                          NULL, error);
}
