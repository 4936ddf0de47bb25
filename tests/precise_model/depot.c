#include "depot.h"

#include "births.h"
#include "run.h"
#include "stores.h"
#include "watch.h"

enum {
    ROW_SHELVES = 16,
    /* Spread over the shelf's edges, so that those of a large one lie in different slices. */
    SHELF_PLACES = 4,
    LARGE_SHELVES_APART = 64,
};

/* It stays valid over safepoints. */
struct place {
    struct root *root; /* NULL for a place on a shelf */
    size_t shelf;
    size_t number;
};

static struct value row_of(struct island *island, size_t shelf)
{
    return child_of(island, root_get(island, &island->roots[0]), shelf / ROW_SHELVES);
}

static struct value shelf_at(struct island *island, size_t shelf)
{
    return child_of(island, row_of(island, shelf), shelf % ROW_SHELVES);
}

static size_t edge_for(struct value shelf, size_t number)
{
    return is_reference(shelf.node->shape) ? EPHEMERON_VALUE : number * shelf.node->edge_count / SHELF_PLACES;
}

static struct value parcel_at(struct island *island, struct place place)
{
    if (place.root)
        return root_get(island, place.root);
    struct value shelf = shelf_at(island, place.shelf);
    return child_of(island, shelf, edge_for(shelf, place.number));
}

static void put(struct island *island, struct place place, struct value parcel)
{
    if (place.root) {
        root_set(island, place.root, parcel);
        return;
    }
    struct value shelf = shelf_at(island, place.shelf);
    store(island, shelf, edge_for(shelf, place.number), parcel);
}

/* A pin can hold nothing but an object. */
static void put_if_object(struct island *island, struct place place, struct value parcel)
{
    if (parcel.node)
        put(island, place, parcel);
}

static struct place random_place(struct island *island)
{
    struct random *dice = &island->dice;
    if (one_in(dice, 6))
        return (struct place){.root = &island->roots[1 + below(dice, DEPOT_ROOTS - 1)]};
    size_t shelf = below(dice, settings.shelves);
    return (struct place){NULL, one_in(dice, 8) ? shelf - shelf % LARGE_SHELVES_APART : shelf,
                          below(dice, SHELF_PLACES)};
}

static struct value new_array(struct island *island, const struct shape *shape, size_t length)
{
    return new_object(island, shape, shape->type, (shape->fixed.words + length) * sizeof(void *));
}

static struct value new_shelf(struct island *island, size_t shelf)
{
    struct random *dice = &island->dice;
    if (shelf == 0)
        return new_array(island, vector_shape, settings.largest_kib * 1024 / sizeof(void *));
    if (shelf % LARGE_SHELVES_APART == 0)
        return new_array(island, one_in(dice, 3) ? inside_shape : vector_shape,
                         LGC_LARGEST_INLINE_BYTES / sizeof(void *));
    switch (below(dice, 8)) {
    case 0:
        return new_continuation(island, SHELF_PLACES);
    case 1:
        return new_ephemeron(island, row_of(island, shelf), NO_VALUE);
    case 2:
        return new_array(island, outside_shape, 0);
    case 3:
        return new_array(island, inside_shape, SHELF_PLACES + below(dice, 100));
    case 4:
    case 5:
        return new_array(island, vector_shape, SHELF_PLACES + below(dice, 200));
    default:
        return new_array(island, random_shape(dice), 0);
    }
}

static void add_shelf(struct island *island, size_t shelf)
{
    struct value holder;
    do {
        holder = new_shelf(island, shelf);
        REQUIRE(holder.node, "no room for the depot");
    } while (holder.node->edge_count == 0);
    store(island, row_of(island, shelf), shelf % ROW_SHELVES, holder);
    for (size_t number = 0; number < SHELF_PLACES; number++)
        put(island, (struct place){NULL, shelf, number}, new_pair(island));
}

void depot_build(struct island *island)
{
    struct root *root = &island->roots[0];
    root_set(island, root, new_array(island, vector_shape, settings.shelves / ROW_SHELVES + 1));
    for (size_t shelf = 0; shelf < settings.shelves; shelf++) {
        if (shelf % ROW_SHELVES == 0) {
            struct value row = new_array(island, vector_shape, ROW_SHELVES);
            REQUIRE(row.node && root->edge.node, "no room for the depot");
            store(island, root_get(island, root), shelf / ROW_SHELVES, row);
        }
        add_shelf(island, shelf);
    }
    for (size_t i = 1; i < DEPOT_ROOTS; i++)
        root_set(island, &island->roots[i], new_pair(island));
}

static void swap_parcels(struct island *island, struct place here, struct place there)
{
    struct value first = parcel_at(island, here), second = parcel_at(island, there);
    if (!first.node || !second.node) {
        put_if_object(island, first.node ? there : here, new_pair(island));
        return;
    }
    island->omitted = first.node->is_old && second.node->is_old ? (enum barrier)settings.omit : BARRIER_NONE;
    put(island, here, second);
    put(island, there, first);
    island->omitted = BARRIER_NONE;
    tallies.swaps_while_marking += is_marking();
}

/* A new shelf takes the parcels, with plain stores if it may. The old one is dropped as it is. */
static void replace_shelf(struct island *island, size_t shelf)
{
    struct value fresh = new_shelf(island, shelf);
    if (!fresh.node || fresh.node->edge_count == 0)
        return;
    struct value old = shelf_at(island, shelf);
    for (size_t number = 0; number < SHELF_PLACES; number++) {
        if (number > 0 && edge_for(old, number) == edge_for(old, number - 1))
            continue;
        struct value parcel = child_of(island, old, edge_for(old, number));
        if (is_allocated(fresh.node->shape))
            store_plainly(fresh, edge_for(fresh, number), parcel);
        else
            store(island, fresh, edge_for(fresh, number), parcel);
    }
    if (old.node->shape->form == CONTINUATION)
        lgc_continuation_finish(island->thread, object_of(old));
    store(island, row_of(island, shelf), shelf % ROW_SHELVES, fresh);
}

/* Only a reference holds the parcel from now on, so it dies unless it is taken out in time. */
static void weaken(struct island *island, struct place place)
{
    struct value parcel = parcel_at(island, place);
    if (!parcel.node || is_reference(parcel.node->shape))
        return;
    if (one_in(&island->dice, 2)) {
        put_if_object(island, place, new_reference(island, parcel));
        return;
    }
    struct value key = new_pair(island);
    if (key.node)
        put_if_object(island, place, new_ephemeron(island, key, parcel_at(island, place)));
}

static void strengthen(struct island *island, struct place place)
{
    struct value reference = parcel_at(island, place);
    if (!reference.node || !is_reference(reference.node->shape))
        return;
    island->omitted = settings.omit == BARRIER_READ ? BARRIER_READ : BARRIER_NONE;
    struct value parcel = child_of(island, reference, below(&island->dice, reference.node->edge_count));
    island->omitted = BARRIER_NONE;
    put_if_object(island, place, parcel.node ? parcel : new_pair(island));
}

static struct value owner_of(struct island *island, const struct node *node)
{
    struct value owner = follow((struct edge){node->owner, 0}, lgc_type_owner(island->thread, node->type));
    return reference_to(&island->dice, owner.node, owner.word);
}

/* The parcel becomes a type's owner, or hands its type on to a new instance, or gives way to its owner. */
static void retype(struct island *island, struct place place)
{
    struct value parcel = parcel_at(island, place);
    if (!parcel.node || !parcel.node->owner)
        put_if_object(island, place, new_of_new_type(island, parcel));
    else if (one_in(&island->dice, 2))
        put_if_object(island, place, new_sibling(island, parcel));
    else
        put(island, place, owner_of(island, parcel.node));
}

/* With the rest of the island, whose roots include frames. */
static void trade(struct island *island, struct place place)
{
    struct root *root = random_root(island);
    struct value given = parcel_at(island, place), taken = root_get(island, root);
    if (!given.node || !taken.node)
        return;
    root_set(island, root, given);
    put(island, place, taken);
}

/* One of a few, so that the same step soon comes to it again. */
static struct place busy_place(struct island *island, size_t first_shelf)
{
    return (struct place){NULL, (first_shelf + ROW_SHELVES * below(&island->dice, 8)) % settings.shelves, 0};
}

void step_depot(struct island *island)
{
    struct random *dice = &island->dice;
    size_t percent = below(dice, 100);
    if (percent < 66)
        swap_parcels(island, random_place(island), random_place(island));
    else if (percent < 74)
        weaken(island, busy_place(island, 1));
    else if (percent < 84)
        strengthen(island, busy_place(island, 1));
    else if (percent < 89)
        retype(island, busy_place(island, 2));
    else if (percent < 92)
        trade(island, random_place(island));
    else
        replace_shelf(island, below(dice, settings.shelves));
}
