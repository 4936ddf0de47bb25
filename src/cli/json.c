#include "cli/json.h"

#include "cli/command.h"
#include "formats/reading/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void require_memory(bool is_there)
{
    if (!is_there)
        fail(STATUS_FAILED, "out of memory");
}

static struct json_object *made(struct json_object *value)
{
    require_memory(value != NULL);
    return value;
}

struct json_object *json_new_object(void)
{
    return made(json_object_new_object());
}

struct json_object *json_new_array(void)
{
    return made(json_object_new_array());
}

struct json_object *json_integer(int64_t number)
{
    return made(json_object_new_int64(number));
}

struct json_object *json_amount(int64_t number)
{
    return number < 0 ? NULL : json_integer(number);
}

struct json_object *json_unsigned(uint64_t number)
{
    return made(json_object_new_uint64(number));
}

struct json_object *json_boolean(bool truth)
{
    return made(json_object_new_boolean(truth));
}

struct json_object *json_decimal(double number, int decimals)
{
    if (!isfinite(number))
        return NULL;
    char *digits = formatted("%.*f", decimals, number);
    struct json_object *value = made(json_object_new_double_s(number, digits));
    free(digits);
    return value;
}

struct json_object *json_text(const char *text)
{
    if (!text)
        return NULL;
    size_t length = strlen(text);
    char *repaired = malloc(length * UTF8_REPAIR_GROWTH + 1);
    require_memory(repaired != NULL);
    *utf8_repair(repaired, text, length) = '\0';
    struct json_object *value = made(json_object_new_string(repaired));
    free(repaired);
    return value;
}

struct json_object *json_set(struct json_object *object, const char *key, struct json_object *value)
{
    require_memory(json_object_object_add(object, key, value) == 0);
    return value;
}

struct json_object *json_append(struct json_object *array, struct json_object *value)
{
    require_memory(json_object_array_add(array, value) == 0);
    return value;
}

void json_print(FILE *out, struct json_object *value, enum json_layout layout)
{
    int flags =
        layout == JSON_INDENTED ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED : JSON_C_TO_STRING_PLAIN;
    const char *text = json_object_to_json_string_ext(value, flags | JSON_C_TO_STRING_NOSLASHESCAPE);
    require_memory(text != NULL);
    fputs(text, out);
    json_object_put(value);
}
