/* Builds JSON with json-c. The output is valid whatever the text and numbers, and running out of memory ends
 * the process. NULL stands for null throughout. */
#pragma once

#include <json-c/json_object.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json_object *json_new_object(void);
struct json_object *json_new_array(void);
struct json_object *json_integer(int64_t number);
/* Null for one that is negative, as an absent one is. */
struct json_object *json_amount(int64_t number);
struct json_object *json_unsigned(uint64_t number);
struct json_object *json_boolean(bool truth);
/* Rounded to `decimals` places. Null for an infinity or NaN. */
struct json_object *json_decimal(double number, int decimals);
/* Bytes that are not UTF-8 become U+FFFD. */
struct json_object *json_text(const char *text);

/* Both hand `value` over to the container, and return it so that it can be filled. `key` is UTF-8. */
struct json_object *json_set(struct json_object *object, const char *key, struct json_object *value);
struct json_object *json_append(struct json_object *array, struct json_object *value);

enum json_layout {
    JSON_ONE_LINE,
    JSON_INDENTED,
};

/* Writes no newline at the end, and frees the value. */
void json_print(FILE *out, struct json_object *value, enum json_layout layout);

enum {
    SHARE_DECIMALS = 6
};
