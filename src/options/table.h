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

/* Removes "key", "--key" or an OpenJ9 prefix from the front of `text`. Returns NULL, leaving the text as it
 * was, when that names no option. */
const struct option_declaration *option_take_name(struct text *text, bool (*is_in_key)(char));
