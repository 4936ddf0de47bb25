#include "jvm/census/tally.h"

#include "jvm/names.h"

#include <stdio.h>
#include <stdlib.h>

struct tally *tally_make(void)
{
    struct tally *tally = calloc(1, sizeof *tally);
    if (tally) {
        tally->classes.value_bytes = sizeof(struct class_count);
        tally->references.value_bytes = sizeof(uint64_t);
    }
    return tally;
}

void tally_free(struct tally *tally)
{
    if (!tally)
        return;
    intern_clear(&tally->classes);
    intern_clear(&tally->references);
    free(tally);
}

class_id tally_class(struct tally *tally, const char *name)
{
    class_id class = intern_find(&tally->classes, name, strlen(name), true);
    tally->lacks_memory |= !class;
    return class;
}

class_id tally_statics_of(struct tally *tally, class_id class)
{
    char *name = NULL;
    if (!class)
        return 0;
    if (asprintf(&name, NAME_OF_STATICS "%s", tally_name(tally, class)) < 0) {
        tally->lacks_references = true;
        return 0;
    }
    class = tally_class(tally, name);
    free(name);
    return class;
}

void tally_add_objects(struct tally *tally, class_id class, uint64_t objects, uint64_t bytes)
{
    if (!class)
        return;
    tally_count(tally, class)->objects += objects;
    tally_count(tally, class)->bytes += bytes;
}

void tally_add_references(struct tally *tally, class_id from, class_id to, uint64_t count)
{
    if (!from || !to)
        return;
    uint32_t id = intern_find(&tally->references, &(struct reference_key){from, to},
                              sizeof(struct reference_key), true);
    tally->lacks_references |= !id;
    if (id)
        *(uint64_t *)intern_value(&tally->references, id) += count;
}
