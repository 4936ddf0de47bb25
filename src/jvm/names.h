/* From the JVM's texts to the names of events/java_name.h, and from those to what people write. */
#pragma once

#include "formats/bytes.h"

#define NAME_OF_OTHERS "(other classes)"
#define NAME_OF_FILLERS "[Ljdk/internal/vm/FillerElement;"
/* Before a class's name, it stands for its static fields. */
#define NAME_OF_STATICS "static "

enum {
    NAMES_LONGEST_LOADER = 256, /* in units of UTF-16 */
    NAMES_READABLE_BYTES = 1024,
};

/* Appends the JVM's modified UTF-8 as standard UTF-8. */
void names_add_text(struct bytes *out, const char *text, size_t bytes);

/* Likewise, for a class's name. */
void names_add_class(struct bytes *out, const char *name, size_t bytes);

/* Appends the mark and a loader's name, from the label that it has in the JVM's messages. */
void names_add_loader(struct bytes *out, const uint16_t *label, size_t count);

/* As in source code, "java.lang.String[]", and without the loader. A longer one is cut. */
void names_make_readable(const char *name, char readable[NAMES_READABLE_BYTES]);

/* Whether it is a class of the objects that a JVM from 19 on puts in dead space. */
bool names_is_filler(const char *name);
