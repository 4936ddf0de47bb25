#include "node.h"

#include "run.h"

#include <inttypes.h>

static size_t element_count(const struct shape *shape, size_t bytes)
{
    return shape->element.words ? (bytes / sizeof(void *) - shape->fixed.words) / shape->element.words : 0;
}

size_t values_within(const struct shape *shape, size_t bytes)
{
    return shape->fixed.field_count + element_count(shape, bytes) * shape->element.field_count;
}

void **node_slot(const struct node *node, void *object, size_t index)
{
    if (node->outside)
        return &node->outside->values[index];
    const struct part *fixed = &node->shape->fixed, *element = &node->shape->element;
    if (index < fixed->field_count)
        return (void **)object + fixed->field_words[index];
    index -= fixed->field_count;
    return (void **)object + fixed->words + index / element->field_count * element->words +
           element->field_words[index % element->field_count];
}

static bool holds_value(const struct node *node, size_t word)
{
    const struct part *fixed = &node->shape->fixed, *element = &node->shape->element;
    if (word < fixed->words)
        return fixed->is_field[word];
    if (element->field_count == 0)
        return false;
    word -= fixed->words;
    return is_vector(node->shape) || (word / element->words < element_count(node->shape, node->bytes) &&
                                      element->is_field[word % element->words]);
}

uintptr_t node_label(const struct node *node)
{
    return scramble(node->id);
}

static uintptr_t data_word(const struct node *node, size_t word)
{
    if (word == LABEL_WORD)
        return node_label(node);
    if (word == TRACE_WORD && node->shape->form != LAID_OUT)
        return node->outside ? (uintptr_t)node->outside : node->edge_count;
    return word % 2 ? scramble(node->id << 24 ^ word) : node->decoy;
}

void node_fill(const struct node *node, void *object)
{
    uintptr_t *words = object;
    for (size_t word = 1; word < node->bytes / sizeof(void *); word++) {
        REQUIRE(words[word] == 0, "word %zu of the new " NODE_FORMAT " is not zero", word,
                NODE_DETAILS(node));
        if (!holds_value(node, word))
            words[word] = data_word(node, word);
    }
}

struct value follow(struct edge edge, void *word)
{
    struct value value = {edge.node, word};
    REQUIRE(edge_of(value).bits == edge.bits, "the %s %#" PRIxPTR " has become %p",
            edge.node ? "tag" : "immediate", edge.bits, word);
    const struct node *node = edge.node;
    if (!node)
        return value;
    const uintptr_t *object = object_of(value);
    REQUIRE(object, "a reference to " NODE_FORMAT " has become null", NODE_DETAILS(node));
    REQUIRE(lgc_type_of(object) == node->type && lgc_tag(object) == node->tag &&
                (!is_labelled(node->shape) || object[LABEL_WORD] == node_label(node)),
            NODE_FORMAT " is lost: %p starts with %#" PRIxPTR " %#" PRIxPTR "; it was last seen at %p",
            NODE_DETAILS(node), word, object[0], object[1], node->address);
    return value;
}

static void compare_data(const struct node *node, const uintptr_t *words)
{
    for (size_t word = 1; word < node->bytes / sizeof(void *); word++)
        REQUIRE(holds_value(node, word) || words[word] == data_word(node, word),
                "data word %zu of " NODE_FORMAT " has become %#" PRIxPTR, word, NODE_DETAILS(node),
                words[word]);
}

void node_compare(lgc_thread *thread, const struct node *node, void *object)
{
    REQUIRE(lgc_object_size(object) == node->bytes, NODE_FORMAT " now has %zu bytes", NODE_DETAILS(node),
            lgc_object_size(object));
    REQUIRE(!node->is_hashed || lgc_hash(thread, object) == node->hash,
            "the hash of " NODE_FORMAT " has changed", NODE_DETAILS(node));
    if (is_allocated(node->shape))
        compare_data(node, object);
    if (node->shape->form == CONTINUATION)
        REQUIRE(lgc_continuation_data(thread, object) == node->outside && !node->outside->is_released,
                NODE_FORMAT " has lost its stack", NODE_DETAILS(node));
}
