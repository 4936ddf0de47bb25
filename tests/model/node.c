#include "model/node.h"

#include "support/assertions.h"
#include "support/process.h"

enum {
    WORD_BYTES = sizeof(GC_word),
    PAIR_BYTES = 2 * WORD_BYTES,
    MAX_TYPED_PAIRS = 80, /* Past the longest bitmap that fits in a descriptor. */
    DISPLACEMENT = 8,
    OFF_PAGE_REACH = 256,
};

static GC_descr odd_words[MAX_TYPED_PAIRS + 1]; /* By the number of pairs. */
static int procedure_kind;

static struct GC_ms_entry *mark_odd_words(GC_word *object, struct GC_ms_entry *top, struct GC_ms_entry *limit,
                                          GC_word environment)
{
    (void)environment;
    size_t words = GC_size(object) / WORD_BYTES;
    for (size_t i = 1; i < words; i += 2)
        top = GC_MARK_AND_PUSH((void *)object[i], top, limit, (void **)&object[i]);
    return top;
}

void nodes_prepare(void)
{
    GC_word bitmap[MAX_TYPED_PAIRS / 32 + 1];
    memset(bitmap, 0xAA, sizeof bitmap);
    for (size_t pairs = 1; pairs <= MAX_TYPED_PAIRS; pairs++)
        odd_words[pairs] = GC_make_descriptor(bitmap, 2 * pairs);
    procedure_kind = (int)GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(mark_odd_words), 0), 0, 1);
    GC_register_displacement(DISPLACEMENT);
}

static size_t edge_word(const struct node *node, size_t index)
{
    return (index + 1) * (node->bytes / PAIR_BYTES) / node->edge_count * 2 - 1;
}

void **node_slot(const struct node *node, size_t index)
{
    return (void **)GC_REVEAL_POINTER(node->address) + edge_word(node, index);
}

/* Copies out, or compares with, the first `bytes` of what the object must hold. Returns the offset of the
 * first word that differed, or `bytes`. */
static size_t apply_image(const struct node *node, char *object, size_t bytes, bool write)
{
    size_t edge = 0;
    size_t next_edge_word = node->edge_count ? edge_word(node, 0) : SIZE_MAX;
    for (size_t offset = 0; offset < bytes; offset += WORD_BYTES) {
        GC_word word = scramble(node->id + (offset << 40)) | (GC_word)1 << 62; /* Never an address. */
        if (offset == 0 && node->sort >= SORT_POINTER_FREE)
            word = (GC_word)GC_REVEAL_POINTER(node->decoy);
        if (offset / WORD_BYTES == next_edge_word) {
            word = (GC_word)GC_REVEAL_POINTER(node->edges[edge].value);
            next_edge_word = ++edge < node->edge_count ? edge_word(node, edge) : SIZE_MAX;
        }
        GC_word *place = (GC_word *)(object + offset);
        bool is_whole = bytes - offset >= WORD_BYTES;
        if (write && is_whole)
            *place = word;
        else if (write)
            memcpy(place, &word, bytes - offset);
        else if (is_whole ? *place != word : memcmp(place, &word, bytes - offset) != 0)
            return offset;
    }
    return bytes;
}

static void assert_image(const struct node *node, void *object, size_t bytes)
{
    size_t offset = apply_image(node, object, bytes, false);
    if (offset != bytes)
        fail_msg("object %#lx (sort %d, %zu bytes at %p) is damaged at byte %zu", node->id, node->sort,
                 node->bytes, object, offset);
}

void assert_node_alive(const struct node *node)
{
    void *object = GC_REVEAL_POINTER(node->address);
    if (node->finalizations || (node->link_sort != LINK_NONE && node->link != node->address))
        fail_msg("object %#lx (sort %d, %zu bytes at %p) is reachable but was found dead", node->id,
                 node->sort, node->bytes, object);
    assert_image(node, object, node->bytes);
    assert_ptr_equal(GC_base(object), object);
}

static void finalize(void *object, void *data)
{
    struct node *node = data;
    assert_ptr_equal(object, GC_REVEAL_POINTER(node->address));
    assert_image(node, object, node->bytes);
    assert_int_equal(node->finalizations++, 0);
}

/* Writes the object's contents and registers its link and finalizer. */
static void *settle(struct node *node, void *object)
{
    node->address = node->link = GC_HIDE_POINTER(object);
    apply_image(node, object, node->bytes, true);
    if (node->link_sort == LINK_SHORT)
        assert_int_equal(GC_general_register_disappearing_link((void **)&node->link, object), GC_SUCCESS);
    if (node->link_sort == LINK_LONG)
        assert_int_equal(GC_register_long_link((void **)&node->link, object), GC_SUCCESS);
    if (node->has_finalizer)
        GC_register_finalizer_no_order(object, finalize, node, NULL, NULL);
    return object;
}

static void *unsettle(struct node *node)
{
    void *object = GC_REVEAL_POINTER(node->address);
    assert_node_alive(node);
    if (node->link_sort == LINK_SHORT)
        assert_int_equal(GC_unregister_disappearing_link((void **)&node->link), 1);
    if (node->link_sort == LINK_LONG)
        assert_int_equal(GC_unregister_long_link((void **)&node->link), 1);
    if (node->has_finalizer)
        GC_register_finalizer_no_order(object, NULL, NULL, NULL, NULL);
    return object;
}

static size_t random_size(struct random *random)
{
    size_t rarity = random_below(random, 10000);
    size_t limit = rarity < 8000   ? 128
                   : rarity < 9700 ? KIB
                   : rarity < 9970 ? 10 * KIB
                   : rarity < 9999 ? 100 * KIB
                                   : 3 * MIB;
    return 1 + random_below(random, limit);
}

static void *allocate(enum sort sort, size_t bytes)
{
    size_t pairs = bytes / PAIR_BYTES;
    switch (sort) {
    case SORT_NORMAL:
        return GC_malloc(bytes);
    case SORT_OFF_PAGE:
        return GC_malloc_ignore_off_page(bytes);
    case SORT_UNCOLLECTABLE:
        return GC_malloc_uncollectable(bytes);
    case SORT_POINTER_FREE:
        return GC_malloc_atomic(bytes);
    case SORT_TYPED:
        return GC_malloc_explicitly_typed(bytes, odd_words[pairs]);
    case SORT_TYPED_ARRAY:
        return GC_calloc_explicitly_typed(pairs, PAIR_BYTES, odd_words[1]);
    case SORT_MARK_PROCEDURE:
        return GC_generic_malloc(bytes, procedure_kind);
    }
    return NULL;
}

static void choose_shape(struct node *node, struct random *random)
{
    static const enum sort sorts[] = {SORT_NORMAL, SORT_NORMAL,      SORT_NORMAL,        SORT_NORMAL,
                                      SORT_NORMAL, SORT_OFF_PAGE,    SORT_POINTER_FREE,  SORT_POINTER_FREE,
                                      SORT_TYPED,  SORT_TYPED_ARRAY, SORT_MARK_PROCEDURE};
    node->sort = random_below(random, 50) ? sorts[random_below(random, COUNT_OF(sorts))] : SORT_UNCOLLECTABLE;
    node->bytes = random_size(random);
    if (node->sort == SORT_TYPED)
        node->bytes = PAIR_BYTES + node->bytes % ((size_t)MAX_TYPED_PAIRS * PAIR_BYTES);
    if (node->sort == SORT_TYPED_ARRAY)
        node->bytes = (node->bytes / PAIR_BYTES + 1) * PAIR_BYTES;
    size_t pairs = node->bytes / PAIR_BYTES;
    node->edge_count = node->sort == SORT_POINTER_FREE ? 0 : pairs < MAX_EDGES ? pairs : MAX_EDGES;
    if (node->sort != SORT_UNCOLLECTABLE) {
        node->link_sort = (enum link_sort)random_below(random, 3);
        node->has_finalizer = random_below(random, 8) == 0;
    }
}

void *node_allocate(struct node *node, uint64_t id, const struct node *decoy, struct random *random)
{
    node->id = id;
    node->decoy = decoy ? decoy->address : GC_HIDE_POINTER(NULL);
    for (size_t i = 0; i < MAX_EDGES; i++)
        node->edges[i] = NO_EDGE;
    choose_shape(node, random);
    void *object = allocate(node->sort, node->bytes);
    assert_filled(object, 0, node->sort == SORT_POINTER_FREE ? 0 : node->bytes);
    return settle(node, object);
}

bool node_can_reallocate(const struct node *node)
{
    return node->sort != SORT_TYPED && node->sort != SORT_TYPED_ARRAY;
}

void *node_reallocate(struct node *node, struct random *random)
{
    /* The edges move with the size, so the stack keeps their targets meanwhile. */
    void *targets[MAX_EDGES];
    for (size_t i = 0; i < MAX_EDGES; i++)
        targets[i] = GC_REVEAL_POINTER(node->edges[i].value);
    GC_reachable_here(targets);

    size_t bytes = node->edge_count * PAIR_BYTES + random_size(random);
    char *object = GC_realloc(unsettle(node), bytes);
    assert_non_null(object);
    assert_image(node, object, bytes < node->bytes ? bytes : node->bytes);
    if (bytes > node->bytes && node->sort != SORT_POINTER_FREE)
        assert_filled(object + node->bytes, 0, bytes - node->bytes);
    node->bytes = bytes;
    settle(node, object);
    GC_reachable_here(targets);
    return object;
}

void node_free(struct node *node)
{
    GC_free(unsettle(node));
    node->freed = true;
}

void *node_reference(const struct node *node, struct random *random)
{
    char *object = GC_REVEAL_POINTER(node->address);
    if (random_below(random, 3))
        return object;
    if (!GC_get_all_interior_pointers())
        return node->bytes > DISPLACEMENT ? object + DISPLACEMENT : object;
    bool only_near_start = node->sort == SORT_OFF_PAGE && node->bytes >= OFF_PAGE_REACH;
    return object + random_below(random, only_near_start ? OFF_PAGE_REACH : node->bytes + 1);
}
