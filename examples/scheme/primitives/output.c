#include "primitives.h"
#include "printer.h"

#include <wctype.h>

/* The optional port at arguments[index]. */
static FILE *expect_port(const value *arguments, size_t count, size_t index)
{
    value port = count > index ? arguments[index] : OUTPUT_PORT;
    if (port != OUTPUT_PORT && port != ERROR_PORT)
        fail_on_type(port, "port");
    return port == OUTPUT_PORT ? stdout : stderr;
}

static value send(const struct text *text, FILE *file)
{
    size_t bytes;
    const char *utf8 = text_to_utf8(text, &bytes);
    if (fwrite(utf8, 1, bytes, file) < bytes && file == stdout)
        finish(EXIT_FAILURE);
    return UNSPECIFIED;
}

PRIMITIVE(print_datum)
{
    struct text *text = text_begin();
    print(text, arguments[0], current_primitive->variant, SIZE_MAX);
    return send(text, expect_port(arguments, count, 1));
}

PRIMITIVE(write_character)
{
    expect_character(arguments[0]);
    return print_datum(arguments, count);
}

PRIMITIVE(newline)
{
    fputc('\n', expect_port(arguments, count, 0));
    return UNSPECIFIED;
}

PRIMITIVE(force_output)
{
    fflush(expect_port(arguments, count, 0));
    return UNSPECIFIED;
}

PRIMITIVE(current_port)
{
    return current_primitive->variant ? ERROR_PORT : OUTPUT_PORT;
}

PRIMITIVE(format)
{
    struct string *pattern = expect(arguments[1], types.string);
    struct text *text = text_begin();
    size_t next = 2;
    for (size_t i = 0; i < pattern->length; i++) {
        if (pattern->characters[i] != '~' || i + 1 == pattern->length) {
            text_add(text, pattern->characters[i]);
            continue;
        }
        uint32_t directive = towlower(pattern->characters[++i]);
        if (directive == '%' || directive == '~')
            text_add(text, directive == '%' ? '\n' : '~');
        else if (directive != 'a' && directive != 's' && directive != 'd')
            fail_on(pattern, "format: only ~a, ~s, ~d, ~%% and ~~ are supported");
        else if (next++ < count)
            print(text, arguments[next - 1], directive == 's' ? STYLE_WRITE : STYLE_DISPLAY, SIZE_MAX);
    }
    if (next != count)
        fail_on(pattern, "format: wrong number of arguments");
    if (arguments[0] == FALSE)
        return text_to_string(text);
    return send(text, arguments[0] == TRUE ? stdout : expect_port(arguments, count, 0));
}

PRIMITIVE(raise_error)
{
    struct text *text = text_begin();
    for (size_t i = 0; i < count; i++) {
        text_add(text, ' ');
        print(text, arguments[i], i == 0 ? STYLE_DISPLAY : STYLE_WRITE, SIZE_MAX);
    }
    fail("error:%s", text_to_utf8(text, NULL));
}

const struct primitive output_primitives[] = {
    {"display", print_datum, 1, 2, STYLE_DISPLAY},
    {"write", print_datum, 1, 2, STYLE_WRITE},
    {"write-char", write_character, 1, 2, STYLE_DISPLAY},
    {"newline", newline, 0, 1, 0},
    {"force-output", force_output, 0, 1, 0},
    {"current-output-port", current_port, 0, 0, false},
    {"current-error-port", current_port, 0, 0, true},
    {"format", format, 2, ANY, 0},
    {"simple-format", format, 2, ANY, 0},
    {"error", raise_error, 0, ANY, 0},
    {0},
};
