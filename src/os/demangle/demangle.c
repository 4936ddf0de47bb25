#include "os/demangle/demangle.h"

#include "os/demangle/demangle_parser.h"
#include "os/memory.h"

#include <errno.h>
#include <string.h>

static struct demangle_parser *scratch;

/* The compiler's copies of a function: ".cold", ".constprop.0" and the like. */
static node_id parse_clone(struct demangle_parser *parser, node_id function)
{
    const char *start = parser->next++;
    while (is_lower(*parser->next) || is_digit(*parser->next) || *parser->next == '_')
        parser->next++;
    if (parser->next == start + 1)
        return parser_fail(parser);
    while (parser->next[0] == '.' && is_digit(parser->next[1]))
        for (parser->next++; is_digit(*parser->next);)
            parser->next++;
    return parser_format(parser, "%l [clone %r]", function, parser_text_since(parser, start));
}

static node_id parse_symbol(struct demangle_parser *parser)
{
    parser_expect(parser, "_Z");
    node_id symbol = parse_encoding(parser);
    while (*parser->next == '.')
        symbol = parse_clone(parser, symbol);
    return symbol;
}

static node_id parse_whole(const char *mangled, size_t bytes, bool is_type, bool has_old_scopes)
{
    memset(scratch, 0, offsetof(struct demangle_parser, substitutions));
    scratch->nodes[0] = (struct demangle_node){0};
    scratch->node_count = 1;
    scratch->lowest_stack_level = DEMANGLE_STACK_LEVEL() - DEMANGLE_STACK_BYTES;
    scratch->next = mangled;
    scratch->end = mangled + bytes;
    scratch->has_old_scopes = has_old_scopes;
    /* GCC marks a type that is private to its file. */
    if (is_type)
        parser_take(scratch, "*");
    node_id root = is_type ? parse_type(scratch) : parse_symbol(scratch);
    return scratch->has_failed || scratch->next != scratch->end ? 0 : root;
}

bool os_demangle(const char *mangled, bool is_type, char *result, size_t capacity)
{
    size_t bytes = min_size(strlen(mangled), DEMANGLE_MOST_BYTES);
    if (bytes == DEMANGLE_MOST_BYTES || !capacity || (!is_type && strncmp(mangled, "_Z", 2) != 0))
        return false;
    if (!scratch) {
        int saved_errno = errno;
        scratch = os_map(sizeof *scratch);
        errno = saved_errno;
    }
    if (!scratch)
        return false;
    node_id root = parse_whole(mangled, bytes, is_type, false) ?: parse_whole(mangled, bytes, is_type, true);
    return root && demangle_print(scratch->nodes, root, result, capacity);
}
