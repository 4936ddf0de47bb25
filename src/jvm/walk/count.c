#include "jvm/walk/count.h"

#include "jvm/census/census.h"
#include "jvm/names.h"
#include "jvm/walk/holders.h"
#include "jvm/walk/references.h"

static void count_objects(struct reader *reader, bool wants_references)
{
    struct references references = {.reader = reader,
                                    .is_routine = reader->snapshot->facts.trigger == TRIGGER_COLLECTION};
    wants_references &= !references.is_routine || references_are_affordable();
    for (struct object object; reader_next(reader, &object);) {
        object.class->objects++;
        object.class->bytes += object.bytes;
        if (wants_references)
            references_sample(&references, &object);
    }
    references_finish(&references);
}

/* After a concurrent cycle the fillers are all the garbage that mixed collections have yet to take. After a
 * full one they are a few percent at most, and are listed as the JVM's own histogram lists them. */
static void sum_up(const struct reader *reader)
{
    const struct classes *classes = reader->classes;
    struct tally *tally = classes->tally;
    if (reader->padded_regions && !classes->snapshot->facts.leaves_out_eden)
        tally_add_objects(tally, tally_class(tally, NAME_OF_FILLERS), reader->padded_regions,
                          reader->padding_bytes);
    for (size_t index = 0; index < classes->slot_count; index++) {
        const struct walked_class *class = classes->slots[index].class;
        if (class &&
            !(classes->snapshot->facts.leaves_out_eden && names_is_filler(tally_name(tally, class->name))))
            tally_add_objects(tally, class->name, class->objects, class->bytes);
    }
}

struct count_result count_snapshot(const struct snapshot *snapshot, struct count_orders orders)
{
    struct count_result result = {.failure = "there is no memory for it"};
    struct classes classes = {.snapshot = snapshot, .tally = tally_make()};
    struct reader reader = {0};
    if (classes.tally && classes_open(&classes) && reader_open(&reader, &classes)) {
        count_objects(&reader, orders.wants_references);
        result =
            (struct count_result){reader.failure ? NULL : classes.tally, reader.failure, reader.is_misread};
    }
    if (result.tally)
        sum_up(&reader);
    else
        tally_free(classes.tally);
    if (result.tally && orders.wants_holders) {
        census_choose_suspects(result.tally);
        holders_find(&reader);
    }
    reader_close(&reader);
    classes_close(&classes);
    return result;
}
