#include "cli/report/keepers.h"

#include "cli/command.h"
#include "cli/reading/quantities.h"
#include "cli/report/findings.h"
#include "cli/why/retainers.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Smaller ones than these explain nothing. */
    MOST_RETAINERS = 24,
};

struct keepers {
    const char *dump_path;
    bool may_read_again;
    struct retainers *largest;
};

struct keepers *keepers_read(const char *dump_path, char **error)
{
    struct retainers *largest = retainers_find(
        &(struct retainers_request){.path = dump_path, .limit = MOST_RETAINERS, .shows_progress = true},
        error);
    if (!largest)
        return NULL;
    struct keepers *keepers = allocated(1, sizeof *keepers);
    *keepers = (struct keepers){dump_path, strcmp(dump_path, "-") != 0, largest};
    return keepers;
}

void keepers_free(struct keepers *keepers)
{
    if (keepers)
        retainers_free(keepers->largest);
    free(keepers);
}

static struct json_object *retainer_json(const struct retainer *retainer)
{
    struct json_object *json = json_new_object();
    json_set(json, "root", json_text(retainer->root));
    json_set(json, "root_kind", json_text(retainer->root_kind));
    json_set(json, "title", json_text(retainer->title));
    json_set(json, "retained_bytes", json_unsigned(retainer->retained.bytes));
    json_set(json, "is_guess", json_boolean(retainer->is_guess));
    json_set(json, "is_shared", json_boolean(retainer->is_shared));
    struct json_object *steps = json_set(json, "steps", json_new_array());
    for (size_t index = 0; index < retainer->step_count; index++)
        json_append(steps, json_text(retainer->steps[index].text));
    struct json_object *holdings = json_set(json, "holdings", json_new_array());
    for (size_t index = 0; index < retainer->holding_count; index++) {
        struct json_object *holding = json_append(holdings, json_new_object());
        json_set(holding, "type", json_text(retainer->holdings[index].type));
        json_set(holding, "bytes", json_unsigned(retainer->holdings[index].amount.bytes));
    }
    return json;
}

struct json_object *keepers_json(const struct keepers *keepers)
{
    struct json_object *list = json_new_array();
    for (size_t index = 0; keepers && index < keepers->largest->count; index++)
        json_append(list, retainer_json(&keepers->largest->entries[index]));
    return list;
}

/* Empty if the root refers to the objects itself. The caller frees it. */
static char *describe_path(const struct retainer *retainer)
{
    char *text = formatted("%s", "");
    for (size_t index = 0; retainer->step_count > 1 && index < retainer->step_count; index++) {
        char *longer = formatted("%s%s" NAME("%s"), text, index ? " -> " : ", through ",
                                 spoken(retainer->steps[index].text).text);
        free(text);
        text = longer;
    }
    return text;
}

static void describe(const struct retainer *retainer, uint64_t bytes, struct json_object *finding)
{
    char *path = describe_path(retainer);
    finding_say(finding, "%s of it is kept alive by the %s " NAME("%s") "%s.%s%s",
                readable_size((double)bytes).text,
                strcmp(retainer->root_kind, "Globals") == 0 ? "global" : "root", spoken(retainer->root).text,
                path, retainer->is_shared ? " Other roots reach it too." : "",
                retainer->is_guess ? " That hangs on a conservative guess, such as a stale stack word." : "");
    free(path);
}

static uint64_t held_bytes(const struct retainer *retainer, const char *type)
{
    for (size_t index = 0; index < retainer->holding_count; index++)
        if (strcmp(retainer->holdings[index].type, type) == 0)
            return retainer->holdings[index].amount.bytes;
    return 0;
}

void keepers_explain(struct keepers *keepers, const char *type, int64_t bytes, struct json_object *finding)
{
    for (size_t index = 0; index < keepers->largest->count; index++) {
        const struct retainer *retainer = &keepers->largest->entries[index];
        if (held_bytes(retainer, type) > (uint64_t)bytes / 2) {
            describe(retainer, held_bytes(retainer, type), finding);
            return;
        }
    }
    if (!keepers->may_read_again)
        return;
    keepers->may_read_again = false;
    char *error = NULL;
    struct retainers *of_type = retainers_find(
        &(struct retainers_request){
            .path = keepers->dump_path, .type = type, .limit = 1, .shows_progress = true},
        &error);
    if (!of_type) {
        free(error);
        return;
    }
    if (of_type->count > 0)
        describe(of_type->entries, of_type->entries->matching.bytes, finding);
    retainers_free(of_type);
}
