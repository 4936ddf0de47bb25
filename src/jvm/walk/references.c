#include "jvm/walk/references.h"

#include "events/events.h"
#include "os/clock.h"

/* Censuses that nobody has asked for may spend a thousandth of the time on reads, and save up for a while.
 */
#define TIME_PER_READ_NS NS_PER_MS
#define MOST_SAVED_NS (30 * NS_PER_S)

enum {
    /* So many are looked at in full, and about as many more each time that their number doubles. The estimate
     * for a class whose objects are all different is then good to about a tenth. */
    SAMPLED_OBJECTS = 128,
    /* Arrays of one class have all sorts of uses. */
    SAMPLED_ELEMENTS = 2048,
    /* A read at a random address takes a microsecond. After each so many, those two numbers are halved, so
     * that thousands of classes do not make the walk too long to outlast. */
    READS_PER_HALVING = 8192,
    MOST_HALVINGS = 6,
    /* A class still gets its share of this many, so the largest ones lose nothing. */
    SAMPLED_IN_ALL = 2048,
};

/* When all reads so far will have been earned. Only the walker uses it. */
static uint64_t paid_off_ns;

bool references_are_affordable(void)
{
    return paid_off_ns <= events_now_ns() + MOST_SAVED_NS;
}

static void add(struct references *references, class_id from, uintptr_t word, uint64_t weight)
{
    struct classes *classes = references->reader->classes;
    const struct walked_class *to = word ? classes_find(classes, layout_klass_of(word)) : NULL;
    if (to)
        tally_add_references(classes->tally, from, to->name, weight);
}

void references_finish(struct references *references)
{
    uintptr_t words[OS_MOST_PEEKS];
    os_peek_words(references->places, words, references->count);
    for (size_t index = 0; index < references->count; index++)
        add(references, references->pending[index].from, words[index], references->pending[index].weight);
    if (references->is_routine)
        paid_off_ns = max_size(paid_off_ns, events_now_ns()) + references->count * TIME_PER_READ_NS;
    references->reads += references->count;
    references->count = 0;
}

static void follow(struct references *references, class_id from, uintptr_t slot, uint64_t weight)
{
    const struct reader *reader = references->reader;
    uintptr_t referent = reader_referent_at(reader, slot), place = referent + layout.klass_word;
    if (!referent)
        return;
    if (reader_has_copy(reader, place, sizeof place)) {
        add(references, from, reader_word_at(reader, place), weight);
        return;
    }
    references->places[references->count] = place;
    references->pending[references->count].from = from;
    references->pending[references->count].weight = weight;
    if (++references->count == OS_MOST_PEEKS)
        references_finish(references);
}

/* Returns the weight of the sample that is due, and sets the next at a random distance, which no pattern in
 * the heap can be in step with. */
static uint64_t take_sample(struct references *references, struct walked_class *class, uint64_t full_count)
{
    uint64_t weight = class->sample_weight ?: 1;
    uint64_t thinned_count = full_count >> min_size(references->reads / READS_PER_HALVING, MOST_HALVINGS);
    references->total_weight += weight;
    uint64_t thinned_gap =
        min_size(class->next_sample / thinned_count, references->total_weight / SAMPLED_IN_ALL);
    class->sample_weight = max_size(class->next_sample / full_count, thinned_gap) + 1;
    references->chance = references->chance * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    class->next_sample += 1 + (references->chance >> 24) % (2 * class->sample_weight - 1);
    return weight;
}

static void sample_elements(struct references *references, const struct object *array)
{
    struct walked_class *class = array->class;
    struct slots slots = reader_trailing_slots(references->reader, array);
    uint64_t first = class->units;
    for (class->units += slots.count; class->next_sample < class->units;) {
        uintptr_t slot = slots.start + (class->next_sample - first) * layout.reference_bytes;
        follow(references, class->name, slot, take_sample(references, class, SAMPLED_ELEMENTS));
    }
}

static void sample_fields(struct references *references, const struct object *object)
{
    struct walked_class *class = object->class;
    uint64_t weight = take_sample(references, class, SAMPLED_OBJECTS);
    for (const struct field_run *run = class->runs; run < class->runs + class->run_count; run++)
        for (size_t index = 0; index < run->count; index++)
            follow(references, class->name, object->address + run->offset + index * layout.reference_bytes,
                   weight);
}

static void follow_statics(struct references *references, const struct object *mirror)
{
    struct reader *reader = references->reader;
    struct slots slots = reader_trailing_slots(reader, mirror);
    const struct walked_class *class = slots.count ? reader_mirrored_class(reader, mirror) : NULL;
    class_id from = class ? tally_statics_of(reader->classes->tally, class->name) : 0;
    for (size_t index = 0; from && index < slots.count; index++)
        follow(references, from, slots.start + index * layout.reference_bytes, 1);
}

void references_sample_slowly(struct references *references, const struct object *object)
{
    struct walked_class *class = object->class;
    if (class->shape == SHAPE_OBJECT_ARRAY) {
        sample_elements(references, object);
        return;
    }
    if (class->shape == SHAPE_MIRROR)
        follow_statics(references, object);
    if (class->shape != SHAPE_MIRROR || class->units++ >= class->next_sample)
        sample_fields(references, object);
}
