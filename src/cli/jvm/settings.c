#include "cli/jvm/settings.h"

#include "cli/command.h"
#include "cli/environment.h"
#include "cli/files.h"
#include "options/agent/options.h"
#include "options/name.h"
#include "options/refusal.h"
#include "options/value.h"

#include <stdlib.h>
#include <string.h>

struct settings {
    struct agent_options options; /* the defaults, and on top of them what is given */
    size_t count;
    char *given[]; /* for each option of the table: its value, or NULL */
};

struct settings *settings_new(void)
{
    size_t count = 0;
    while (agent_option_family.options[count].key[0])
        count++;
    struct settings *settings = allocated(1, sizeof *settings + count * sizeof(char *));
    settings->count = count;
    agent_options_set_defaults(&settings->options);
    return settings;
}

void settings_free(struct settings *settings)
{
    for (size_t index = 0; index < settings->count; index++)
        free(settings->given[index]);
    free(settings);
}

static void set(struct settings *settings, const struct option_declaration *option, char *value)
{
    struct options_error error;
    if (!option_set(&agent_option_family, &settings->options, option, text_of(value), '\0', &error))
        fail(STATUS_USAGE, "%s", error.message);
    char **given = &settings->given[option - agent_option_family.options];
    free(*given);
    *given = value;
}

void settings_add(struct settings *settings, const struct option_declaration *option, const char *value)
{
    char *field = (char *)&settings->options + option->offset;
    bool is_list = field == settings->options.include || field == settings->options.exclude;
    char *joined = is_list && field[0] ? formatted("%s:%s", field, value) : NULL;
    set(settings, option, formatted("%s", value));
    if (joined && field[0])
        set(settings, option, joined);
    else
        free(joined);
    if (option->kind != OPTION_FILE || !field[0])
        return;
    if (strcmp(field, "-") == 0)
        fail(STATUS_USAGE, "%s cannot be a stream; give it a name in the file system", option->key);
    files_make_absolute(field, option->key);
    set(settings, option, formatted("%s", field));
}

static bool is_in_key(char character)
{
    return character != '=';
}

static const struct option_declaration *take_key(struct text *word)
{
    const struct option_declaration *option = option_take_name(&agent_option_family, word, is_in_key).option;
    if (option)
        return option;
    struct options_error error;
    struct text key = text_take_while(word, is_in_key);
    refuse_text(&error, "option", key, "is unknown; ");
    option_suggest_keys(&agent_option_family, key, &error);
    fail(STATUS_USAGE, "%s", error.message);
}

void settings_add_word(struct settings *settings, const char *word)
{
    struct text rest = text_of(word);
    const struct option_declaration *option = take_key(&rest);
    bool has_value = text_take_character(&rest, '=');
    if (!has_value && !option_is_switch(option))
        fail(STATUS_USAGE, "%s needs a value; write %s=VALUE as one word", option->key, option->key);
    settings_add(settings, option, has_value ? rest.start : "on");
}

void settings_add_switch(struct settings *settings, const char *key, bool is_on)
{
    struct text rest = text_of(key);
    const struct option_declaration *option = take_key(&rest);
    if (text_length(rest) > 0 || !(option_is_switch(option) || (option->can_be_off && !is_on)))
        fail(STATUS_USAGE, "\"%s\" is not a switch; try \"set %s=VALUE\"", key, option->key);
    settings_add(settings, option, is_on ? "on" : "off");
}

void settings_check(const struct settings *settings)
{
    struct options_error error;
    if (!agent_options_check(&settings->options, &error))
        fail(STATUS_USAGE, "%s", error.message);
}

void settings_check_files(struct settings *settings)
{
    files_prepare_output(settings->options.jfr_path, "jfr file", false);
    files_prepare_folder(settings->options.incident_folder, "incidents folder");
}

bool settings_name_files(const struct settings *settings)
{
    return settings->options.jfr_path[0] || settings->options.incident_folder[0];
}

char *settings_list(const struct settings *settings)
{
    char *text = NULL;
    size_t length = 0;
    FILE *list = open_memstream(&text, &length);
    if (!list)
        fail(STATUS_FAILED, "out of memory");
    for (size_t index = 0; index < settings->count; index++) {
        if (!settings->given[index])
            continue;
        fprintf(list, "%s%s=", ftell(list) > 0 ? "," : "", agent_option_family.options[index].key);
        environment_write_value(list, settings->given[index]);
    }
    if (fclose(list) != 0)
        fail(STATUS_FAILED, "out of memory");
    return text;
}

void settings_write_for_page(const struct settings *settings, char list[PATH_MAX])
{
    char *text = settings_list(settings);
    if (strlen(text) >= PATH_MAX)
        fail(STATUS_USAGE, "the options take %zu bytes, and one command holds %d; set them in parts",
             strlen(text), PATH_MAX - 1);
    strcpy(list, text);
    free(text);
}
