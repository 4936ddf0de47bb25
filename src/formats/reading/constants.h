/* Where each constant of a chunk lies. The values stay in the file until somebody asks for them. */
#pragma once

#include "formats/reading/metadata.h"

/* All zero when empty. */
struct constants {
    const struct metadata *metadata;
    struct pool *pools; /* one for each of the metadata's types */
    size_t pool_count;
    size_t entry_count; /* of all pools */
};

/* Forgets all constants, and prepares for those of these types. */
void constants_reset(struct constants *constants, const struct metadata *metadata, struct source *source);
void constants_free(struct constants *constants);

/* Checks and indexes a checkpoint. The cursor stands after the record's size and type.
 * Returns the distance that the record gives to the checkpoint before it. */
int64_t constants_add(struct constants *constants, struct cursor record);

/* The offset of the value, or 0 if there is none. */
uint64_t constants_find(struct constants *constants, const struct declared_type *type, uint64_t key,
                        struct source *source);
