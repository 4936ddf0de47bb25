#include "symbols.h"

#include "heap.h"

#include <string.h>

/* Room for the built-in names. */
enum {
    SMALLEST_TABLE_SLOTS = 1024
};

/* Open addressing over weak references, so that a symbol dies when nothing else has it. Its slot stays taken
 * until the table is rebuilt. At most half of the slots are taken. */
static struct vector *table;
static size_t taken_slots;

void symbols_start(void)
{
    if (!lgc_roots_add_slots(thread, "symbol table", &table, 1))
        fail("out of memory");
    table = make_vector(SMALLEST_TABLE_SLOTS, NULL);
}

uint64_t hash_characters(const uint32_t *characters, size_t count)
{
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = (hash + characters[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static struct symbol *symbol_at(const struct vector *slots, size_t index)
{
    return slots->items[index] ? lgc_reference_get(thread, slots->items[index]) : NULL;
}

/* The slot of the symbol with this name, or else the free one where it belongs. */
static size_t find_slot(const struct vector *slots, const uint32_t *name, size_t length)
{
    size_t index = hash_characters(name, length) % slots->length;
    for (; slots->items[index]; index = (index + 1) % slots->length) {
        const struct symbol *symbol = symbol_at(slots, index);
        if (symbol && symbol->name->length == length &&
            memcmp(symbol->name->characters, name, length * sizeof *name) == 0)
            break;
    }
    return index;
}

static void rebuild_table(void)
{
    size_t survivors = 0;
    for (size_t i = 0; i < table->length; i++)
        survivors += symbol_at(table, i) != NULL;

    struct vector *rebuilt = make_vector(SMALLEST_TABLE_SLOTS + 3 * survivors, NULL);
    taken_slots = 0;
    for (size_t i = 0; i < table->length; i++) {
        const struct symbol *symbol = symbol_at(table, i);
        if (symbol) {
            rebuilt->items[find_slot(rebuilt, symbol->name->characters, symbol->name->length)] =
                table->items[i];
            taken_slots++;
        }
    }
    table = rebuilt;
}

struct symbol *intern(const struct text *name)
{
    if (2 * taken_slots >= table->length)
        rebuild_table();
    size_t index = find_slot(table, name->items, name->count);
    if (table->items[index])
        return symbol_at(table, index);

    value string = text_to_string(name);
    PROTECT(string);
    struct symbol *symbol = allocate(types.symbol, sizeof *symbol);
    symbol->name = string;
    PROTECT(symbol);
    value reference = lgc_weak_new(thread, symbol);
    if (!reference)
        fail("out of memory: no room for a symbol");
    STORE(table, items[index], reference);
    taken_slots++;
    return symbol;
}

struct symbol *intern_ascii(const char *name)
{
    struct text *text = text_begin();
    text_add_ascii(text, name);
    return intern(text);
}

bool is_named(value any, const char *name)
{
    if (!is_symbol(any))
        return false;
    struct string *string = ((struct symbol *)any)->name;
    return text_is(&(struct text){.items = string->characters, .count = string->length}, name);
}
