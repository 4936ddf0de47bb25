#include "cli/flag_help.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Leaves the longest help just inside 80 columns. */
    HELP_COLUMN = 26,
    LINE_COLUMNS = 80,
};

static const char *placeholder(const struct option_declaration *option)
{
    static const char *const placeholders[] = {
        [OPTION_CHOICE] = "NAME",   [OPTION_SIZE] = "SIZE", [OPTION_COUNT] = "N",
        [OPTION_DURATION] = "TIME", [OPTION_SWITCH] = "",   [OPTION_OPTIONAL_SWITCH] = "",
        [OPTION_FILE] = "FILE",     [OPTION_TEXT] = "TEXT",
    };
    return placeholders[option->kind];
}

/* Ends a line of which `width` columns are taken. */
static void print_beside(int width, const char *text)
{
    if (width >= HELP_COLUMN)
        printf("\n%*s%s\n", HELP_COLUMN, "", text);
    else
        printf("%*s%s\n", HELP_COLUMN - width, "", text);
}

static void print_choices(const struct option_family *family, const struct option_declaration *option)
{
    int width = printf("%*sone of", HELP_COLUMN, "");
    for (const struct choice_declaration *choice = family->choices; choice->name[0]; choice++)
        if (choice->offset == option->offset) {
            if (width + (int)strlen(choice->name) + 2 >= LINE_COLUMNS)
                width = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
            width += printf(" %s%s", choice->name, choice[1].offset == option->offset ? "," : "");
        }
    putchar('\n');
}

static void print_spellings(const struct option_family *family, const struct option_declaration *option)
{
    for (const struct spelling_declaration *spelling = family->spellings; spelling->openj9[0]; spelling++) {
        if (spelling->offset != option->offset)
            continue;
        int width = printf("    %s", spelling->openj9);
        if (spelling->implied_value[0])
            print_beside(width, spelling->implied_value);
        else
            puts(placeholder(option));
    }
}

static void print_option(const struct option_family *family, const struct option_declaration *option)
{
    print_beside(printf("  --%s %s", option->key, placeholder(option)), option->help);
    if (option->kind == OPTION_CHOICE)
        print_choices(family, option);
    print_spellings(family, option);
}

void flag_help_print_line(const char *flag, const char *help)
{
    print_beside(printf("  %s", flag), help);
}

void flag_help_print_family(const struct option_family *family)
{
    for (const struct option_declaration *option = family->options; option->key[0]; option++)
        print_option(family, option);
}

static void print_options(bool are_for_precise_objects, bool are_for_recording)
{
    for (const struct option_declaration *option = option_table; option->key[0]; option++)
        if (option->is_for_precise_objects == are_for_precise_objects &&
            option->is_for_recording == are_for_recording)
            print_option(COLLECTOR_OPTIONS, option);
}

void flag_help_print_collector(void)
{
    print_options(false, false);
    puts("\nFor the recorder; %p in a FILE is the process ID:");
    flag_help_print_line("--report OUT", "write a web page that names a leak, at the end");
    print_options(false, true);
    puts("\nFor the precise objects of a program that is linked to liblucidgc:");
    print_options(true, false);
}
