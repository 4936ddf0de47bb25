#include "options/agent/options.h"
#include "options/size.h"
#include "os/clock.h"

#include <stdio.h>

struct value_name {
    char text[32];
};

static const char *number_name(uint64_t number, const char *unit, struct value_name *room)
{
    (void)snprintf(room->text, sizeof room->text, "%lu%s", number, unit);
    return number ? room->text : "off";
}

static const char *value_name(const struct option_declaration *option, const void *field,
                              struct value_name *room)
{
    switch (option->kind) {
    case OPTION_CHOICE:
        return option_choice_name(agent_option_family.choices, option, *(const unsigned *)field);
    case OPTION_SIZE:
        (void)snprintf(room->text, sizeof room->text, "%s", size_name(*(const size_t *)field).text);
        return *(const size_t *)field ? room->text : option->can_be_off ? "off" : "";
    case OPTION_DURATION:
        return *(const uint64_t *)field % NS_PER_S
                   ? number_name(*(const uint64_t *)field / NS_PER_MS, "ms", room)
                   : number_name(*(const uint64_t *)field / NS_PER_S, "s", room);
    case OPTION_COUNT:
        return number_name(*(const unsigned *)field, "", room);
    case OPTION_SWITCH:
        return *(const bool *)field ? "on" : "off";
    default:
        return field;
    }
}

void agent_options_list(const struct agent_options *options, char *text, size_t room_bytes)
{
    size_t used = 0;
    for (const struct option_declaration *option = agent_option_family.options;
         option->key[0] && used < room_bytes; option++) {
        struct value_name room;
        const char *value = value_name(option, (const char *)options + option->offset, &room);
        if (value[0])
            used += (size_t)snprintf(text + used, room_bytes - used, "%s=%s\n", option->key, value);
    }
}
