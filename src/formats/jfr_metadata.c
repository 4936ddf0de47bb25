/* The schema as a metadata record: a table of texts, and a tree of elements that refer to them. */
#include "formats/jfr_schema.h"
#include "formats/jfr_values.h"

enum {
    /* A power of two, and well above the number of different texts. */
    TEXT_SLOTS = 2048,
    MOST_ATTRIBUTES = 4,
    /* Readers keep the types of the chunk before if this has not changed. */
    STUB_METADATA_ID = 1,
    FULL_METADATA_ID = 2,
};

struct slot {
    uint32_t offset; /* in `plain` */
    uint32_t number; /* from 1 */
};

struct tree {
    struct bytes texts;
    struct bytes plain; /* the same, each with a zero at its end */
    struct bytes slots;
    struct bytes elements;
    size_t text_count;
};

static size_t index_of(struct tree *tree, const char *text)
{
    if (tree->slots.has_failed || tree->plain.has_failed)
        return 0;
    size_t hash = 0;
    for (const char *next = text; *next; next++)
        hash = hash * 31 + (uint8_t)*next;
    struct slot *slots = tree->slots.memory.data;
    while (slots[hash % TEXT_SLOTS].number &&
           strcmp(bytes_at(&tree->plain, slots[hash % TEXT_SLOTS].offset), text) != 0)
        hash++;
    struct slot *slot = &slots[hash % TEXT_SLOTS];
    if (!slot->number) {
        *slot = (struct slot){(uint32_t)tree->plain.count, (uint32_t)++tree->text_count};
        bytes_add(&tree->plain, text, strlen(text) + 1);
        jfr_add_text(&tree->texts, text, SIZE_MAX);
    }
    return slot->number - 1;
}

struct attributes {
    struct {
        const char *key;
        const char *value; /* NULL leaves it out */
    } of[MOST_ATTRIBUTES];
};

/* Its children are the next elements. */
static void add_element(struct tree *tree, const char *name, struct attributes attributes, size_t children)
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_ATTRIBUTES; i++)
        count += attributes.of[i].value != NULL;
    JFR_ADD(&tree->elements, index_of(tree, name), count);
    for (size_t i = 0; i < MOST_ATTRIBUTES; i++) {
        if (!attributes.of[i].value)
            continue;
        size_t key = index_of(tree, attributes.of[i].key);
        JFR_ADD(&tree->elements, key, index_of(tree, attributes.of[i].value));
    }
    JFR_ADD(&tree->elements, children);
}

#define ATTRIBUTES(...) ((struct attributes){{__VA_ARGS__}})

struct number {
    char text[sizeof "255"];
};

static struct number number_of(uint8_t type)
{
    struct number number = {
        {(char)('0' + type / 100), (char)('0' + type / 10 % 10), (char)('0' + type % 10)}};
    size_t zeros = type < 10 ? 2 : type < 100;
    memmove(number.text, number.text + zeros, sizeof number.text - zeros);
    return number;
}

static void annotate(struct tree *tree, enum jfr_type type, const char *value)
{
    struct number id = number_of(type);
    add_element(tree, "annotation", ATTRIBUTES({"class", id.text}, {"value", value}), 0);
}

static void add_field(struct tree *tree, const struct jfr_row *row)
{
    static const struct {
        uint8_t type;
        char value[sizeof "MILLISECONDS"];
    } units[] = {
        [UNIT_UNSIGNED] = {JFR_UNSIGNED, ""},
        [UNIT_BYTES] = {JFR_DATA_AMOUNT, "BYTES"},
        [UNIT_ADDRESS] = {JFR_MEMORY_ADDRESS, ""},
        [UNIT_INSTANT] = {JFR_TIMESTAMP, "TICKS"},
        [UNIT_TICKS] = {JFR_TIMESPAN, "TICKS"},
        [UNIT_NANOSECONDS] = {JFR_TIMESPAN, "NANOSECONDS"},
        [UNIT_MILLISECONDS] = {JFR_TIMESPAN, "MILLISECONDS"},
        [UNIT_FRACTION] = {JFR_PERCENTAGE, ""},
    };
    struct number type = number_of(row->type);
    add_element(tree, "field",
                ATTRIBUTES({"name", row->name}, {"class", type.text},
                           {"constantPool", row->kind == ROW_KEY ? "true" : NULL},
                           {"dimension", row->kind == ROW_ARRAY ? "1" : NULL}),
                (row->label[0] != '\0') + (row->detail != UNIT_NONE));
    if (row->label[0])
        annotate(tree, JFR_LABEL, row->label);
    if (row->detail != UNIT_NONE)
        annotate(tree, units[row->detail].type,
                 units[row->detail].value[0] ? units[row->detail].value : NULL);
}

static void add_category(struct tree *tree, enum jfr_category category)
{
    static const char names[][sizeof "Configuration"] = {"Configuration", "Collector", "Heap",      "Phases",
                                                         "Detailed",      "Reference", "Statistics"};
    struct number id = number_of(JFR_CATEGORY);
    struct attributes path = ATTRIBUTES({"class", id.text}, {"value-0", "lucidgc"});
    if (category == CATEGORY_STATISTICS)
        path = ATTRIBUTES({"class", id.text}, {"value-0", "Java Application"}, {"value-1", names[category]});
    else if (category == CATEGORY_APPLICATION)
        path = ATTRIBUTES({"class", id.text}, {"value-0", "Java Application"});
    else if (category == CATEGORY_PROFILING)
        path = ATTRIBUTES({"class", id.text}, {"value-0", "Java Virtual Machine"}, {"value-1", "Profiling"});
    else if (category != CATEGORY_OWN)
        path = ATTRIBUTES({"class", id.text}, {"value-0", "Java Virtual Machine"}, {"value-1", "GC"},
                          {"value-2", names[category]});
    add_element(tree, "annotation", path, 0);
}

static bool is_field(const struct jfr_row *row)
{
    return row->kind >= ROW_VALUE;
}

static void add_type(struct tree *tree, const struct jfr_row *row)
{
    static const struct jfr_row start_time = {ROW_VALUE, JFR_LONG, UNIT_INSTANT, "startTime", "Start Time"};
    size_t fields = 0;
    while (is_field(row + 1 + fields))
        fields++;
    const char *parent = row->kind == ROW_EVENT ? "jdk.jfr.Event"
                         : row->kind == ROW_ANNOTATION || row->kind == ROW_UNIT
                             ? "java.lang.annotation.Annotation"
                             : NULL;
    struct number id = number_of(row->type);
    add_element(tree, "class",
                ATTRIBUTES({"name", row->name}, {"id", id.text}, {"superType", parent},
                           {"simpleType", row->kind == ROW_WRAPPER ? "true" : NULL}),
                fields + (row->kind == ROW_EVENT ? 3 : row->kind == ROW_UNIT));
    if (row->kind == ROW_UNIT)
        annotate(tree, JFR_CONTENT_TYPE, NULL);
    if (row->kind == ROW_EVENT) {
        annotate(tree, JFR_LABEL, row->label);
        add_category(tree, row->detail);
        add_field(tree, &start_time);
    }
    for (size_t i = 1; i <= fields; i++)
        add_field(tree, row + i);
}

static void add_root(struct tree *tree, bool with_types)
{
    size_t types = 0;
    for (const struct jfr_row *row = jfr_schema; with_types && row->kind != ROW_END; row++)
        types += !is_field(row);
    add_element(tree, "root", (struct attributes){0}, 2);
    add_element(tree, "metadata", (struct attributes){0}, types);
    for (const struct jfr_row *row = jfr_schema; with_types && row->kind != ROW_END; row++)
        if (!is_field(row))
            add_type(tree, row);
    add_element(tree, "region", ATTRIBUTES({"locale", "en_US"}, {"gmtOffset", "0"}), 0);
}

void jfr_write_metadata(struct bytes *out, const char *label, bool with_types)
{
    struct tree tree = {0};
    bytes_reserve(&tree.slots, TEXT_SLOTS * sizeof(struct slot));
    index_of(&tree, label);
    add_root(&tree, with_types);
    size_t start = jfr_begin_record(out, JFR_METADATA);
    JFR_ADD(out, 0, 0, with_types ? FULL_METADATA_ID : STUB_METADATA_ID, tree.text_count);
    bytes_add(out, tree.texts.memory.data, tree.texts.count);
    bytes_add(out, tree.elements.memory.data, tree.elements.count);
    jfr_end_record(out, start);
    struct bytes *parts[] = {&tree.texts, &tree.plain, &tree.slots, &tree.elements};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        out->has_failed |= parts[i]->has_failed;
        bytes_free(parts[i]);
    }
}
