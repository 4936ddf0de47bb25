/* Pieces of a text that is read in place. Only ASCII is classified, so the locale plays no part. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The characters in [start, end). */
struct text {
    const char *start;
    const char *end;
};

struct text text_of(const char *string);
size_t text_length(struct text text);
/* The first character, or zero when there is none. */
char text_first(struct text text);
struct text text_trimmed(struct text text);

/* Each removes what it matches from the front of `text`. */
bool text_take_character(struct text *text, char character);
struct text text_take_while(struct text *text, bool (*matches)(char));
bool text_take_name(struct text *text, const char *name);

/* Names compare without regard to case, and an underscore counts as a hyphen. */
bool text_is_name(struct text text, const char *name);

bool character_is_space(char character);
bool character_is_digit(char character);
