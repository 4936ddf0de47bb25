/* The one declaration of each option. Parsing, the command's flags and its help all follow from it. */
#pragma once

#include "options/options.h"
#include "options/text.h"

enum option_kind {
    OPTION_POLICY, /* enum policy_choice */
    OPTION_SIZE,   /* size_t */
    OPTION_COUNT,  /* unsigned */
    OPTION_SWITCH, /* bool */
    OPTION_FILE,   /* char[PATH_MAX] */
};

struct option_declaration {
    const char *key;
    const char *openj9_prefix; /* or NULL */
    enum option_kind kind;
    size_t offset;  /* of its field in struct options */
    size_t minimum; /* of a size or a count */
    size_t maximum; /* of a count */
    const char *help;
};

struct policy_declaration {
    const char *name;
    enum policy_choice choice; /* POLICY_DEFAULT for an OpenJ9 policy that this build lacks */
};

/* Each ends with an entry whose first field is NULL. */
extern const struct option_declaration option_table[];
extern const struct policy_declaration policy_table[];

/* NULL when no option has that key. */
const struct option_declaration *option_named(struct text key);

static inline void *option_field(struct options *options, const struct option_declaration *option)
{
    return (char *)options + option->offset;
}
