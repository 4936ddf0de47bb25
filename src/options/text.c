#include "options/text.h"

#include <string.h>

bool character_is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

bool character_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static int folded(char character)
{
    if (character >= 'A' && character <= 'Z')
        return character - 'A' + 'a';
    return character == '_' ? '-' : character;
}

struct text text_of(const char *string)
{
    return (struct text){string, string + strlen(string)};
}

size_t text_length(struct text text)
{
    return (size_t)(text.end - text.start);
}

char text_first(struct text text)
{
    if (text.start == text.end)
        return '\0';
    return *text.start;
}

struct text text_trimmed(struct text text)
{
    text_take_while(&text, character_is_space);
    while (text.start < text.end && character_is_space(text.end[-1]))
        text.end--;
    return text;
}

bool text_take_character(struct text *text, char character)
{
    if (text_first(*text) != character)
        return false;
    text->start++;
    return true;
}

struct text text_take_while(struct text *text, bool (*matches)(char))
{
    const char *start = text->start;
    while (text->start < text->end && matches(*text->start))
        text->start++;
    return (struct text){start, text->start};
}

bool text_take_name(struct text *text, const char *name)
{
    size_t length = strlen(name);
    if (text_length(*text) < length)
        return false;
    for (size_t index = 0; index < length; index++)
        if (folded(text->start[index]) != folded(name[index]))
            return false;
    text->start += length;
    return true;
}

bool text_is_name(struct text text, const char *name)
{
    return text_take_name(&text, name) && text_length(text) == 0;
}
