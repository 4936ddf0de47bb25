#include "os/demangle/demangle_parser.h"

#include <string.h>

node_id parser_fail(struct demangle_parser *parser)
{
    parser->has_failed = true;
    parser->next = parser->end;
    return 0;
}

bool parser_sees(const struct demangle_parser *parser, const char *code)
{
    for (const char *next = parser->next; *code; code++, next++)
        if (*next != *code)
            return false;
    return true;
}

bool parser_take(struct demangle_parser *parser, const char *code)
{
    if (!parser_sees(parser, code))
        return false;
    parser->next += strlen(code);
    return true;
}

void parser_expect(struct demangle_parser *parser, const char *code)
{
    if (!parser_take(parser, code))
        parser_fail(parser);
}

node_id parser_descend(struct demangle_parser *parser, parse_function *parse)
{
    if (DEMANGLE_STACK_LEVEL() < parser->lowest_stack_level || parser->next == parser->end)
        return parser_fail(parser);
    return parse(parser);
}

node_id parser_node(struct demangle_parser *parser, enum node_kind kind, node_id left, node_id right)
{
    if (parser->node_count == DEMANGLE_MOST_NODES)
        return parser_fail(parser);
    parser->nodes[parser->node_count] = (struct demangle_node){.kind = kind, .left = left, .right = right};
    return (node_id)parser->node_count++;
}

node_id parser_format(struct demangle_parser *parser, const char *format, node_id left, node_id right)
{
    node_id node = parser_node(parser, NODE_FORMAT, left, right);
    parser->nodes[node].text = format;
    return node;
}

node_id parser_numbered(struct demangle_parser *parser, enum node_kind kind, const char *text, size_t number,
                        node_id left)
{
    node_id node = number <= UINT16_MAX ? parser_node(parser, kind, left, 0) : parser_fail(parser);
    parser->nodes[node].text = text;
    parser->nodes[node].number = (uint16_t)number;
    return node;
}

node_id parser_text_since(struct demangle_parser *parser, const char *start)
{
    return parser_numbered(parser, NODE_TEXT, start, (size_t)(parser->next - start), 0);
}

node_id parser_remember(struct demangle_parser *parser, node_id node)
{
    if (parser->substitution_count == DEMANGLE_MOST_SUBSTITUTIONS)
        return parser_fail(parser);
    return parser->substitutions[parser->substitution_count++] = node;
}

size_t parse_number(struct demangle_parser *parser)
{
    size_t number = 0;
    while (is_digit(*parser->next)) {
        number = number * 10 + (size_t)(*parser->next++ - '0');
        if (number > UINT32_MAX)
            return parser_fail(parser);
    }
    return number;
}

size_t parse_index(struct demangle_parser *parser)
{
    size_t index = is_digit(*parser->next) ? parse_number(parser) + 1 : 0;
    parser_expect(parser, "_");
    return index;
}

node_id parse_list(struct demangle_parser *parser, parse_function *parse, const char *terminators)
{
    node_id first = 0, *link = &first;
    while (!strchr(terminators, *parser->next)) {
        node_id element = parse(parser);
        *link = parser_node(parser, NODE_LIST, element, 0);
        link = &parser->nodes[*link].right;
    }
    return first;
}
