/* Finds the option that a name stands for. */
#pragma once

#include "options/table.h"
#include "options/text.h"

/* OpenJ9 lets the options that begin with "-Xgc:" share that, as in "-Xgc:scvTenureAge=2,tlhInitialSize=4k",
 * and likewise "-Xtgc:". Removes either from the front of `text`. */
bool option_take_group_prefix(struct text *text);

struct option_name {
    const struct option_declaration *option; /* NULL when there is no such option */
    const char *implied_value;               /* of a spelling such as "-Xnoloa", or NULL */
    bool takes_rotation;                     /* "-Xverbosegclog:NAME,FILES,CYCLES" */
};

/* Removes "key", "--key" or an OpenJ9 spelling from the front of `text`, if that names an option. */
struct option_name option_take_name(const struct option_family *family, struct text *text,
                                    bool (*is_in_key)(char));

/* Continues the refusal of an unknown key with the keys that may have been meant. Returns false. */
bool option_suggest_keys(const struct option_family *family, struct text key, struct options_error *error);
