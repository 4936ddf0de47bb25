/* Types and the arguments of templates. */
#include "os/demangle/demangle_parser.h"

static node_id parse_builtin(struct demangle_parser *parser)
{
    static const struct {
        char code[6], name[19];
    } builtins[] = {
        {"v", "void"},
        {"b", "bool"},
        {"c", "char"},
        {"a", "signed char"},
        {"h", "unsigned char"},
        {"s", "short"},
        {"t", "unsigned short"},
        {"i", "int"},
        {"j", "unsigned int"},
        {"l", "long"},
        {"m", "unsigned long"},
        {"x", "long long"},
        {"y", "unsigned long long"},
        {"n", "__int128"},
        {"o", "unsigned __int128"},
        {"f", "float"},
        {"d", "double"},
        {"e", "long double"},
        {"g", "__float128"},
        {"w", "wchar_t"},
        {"z", "..."},
        {"Da", "auto"},
        {"Dc", "decltype(auto)"},
        {"Dn", "decltype(nullptr)"},
        {"Du", "char8_t"},
        {"Ds", "char16_t"},
        {"Di", "char32_t"},
        {"Df", "decimal32"},
        {"Dd", "decimal64"},
        {"De", "decimal128"},
        {"Dh", "half"},
        {"DF16_", "_Float16"},
        {"DF32_", "_Float32"},
        {"DF64_", "_Float64"},
    };
    char letter = *parser->next;
    if (!is_lower(letter) && letter != 'D')
        return 0;
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        if (parser_take(parser, builtins[i].code))
            return parser_numbered(parser, NODE_BUILTIN, builtins[i].name, (size_t)letter, 0);
    return 0;
}

unsigned parse_qualifiers(struct demangle_parser *parser)
{
    unsigned qualifiers = parser_take(parser, "r") ? QUALIFIER_RESTRICT : 0;
    qualifiers |= parser_take(parser, "V") ? QUALIFIER_VOLATILE : 0;
    qualifiers |= parser_take(parser, "K") ? QUALIFIER_CONST : 0;
    return qualifiers | (parser_take(parser, "Do") ? QUALIFIER_NOEXCEPT : 0);
}

static bool ends_parameters(const char *next)
{
    return !*next || *next == 'E' || *next == '.' || ((*next == 'R' || *next == 'O') && next[1] == 'E');
}

node_id parse_parameters(struct demangle_parser *parser)
{
    if (*parser->next == 'v' && ends_parameters(parser->next + 1)) {
        parser->next++;
        return 0;
    }
    node_id first = 0, *link = &first;
    do {
        *link = parser_node(parser, NODE_LIST, parse_type(parser), 0);
        link = &parser->nodes[*link].right;
    } while (!ends_parameters(parser->next));
    return first;
}

static node_id parse_signature(struct demangle_parser *parser, unsigned qualifiers)
{
    parser_take(parser, "Y");
    node_id result = parse_type(parser);
    node_id signature = parser_node(parser, NODE_SIGNATURE, result, parse_parameters(parser));
    qualifiers |= parser_take(parser, "R") ? QUALIFIER_LVALUE : 0;
    qualifiers |= parser_take(parser, "O") ? QUALIFIER_RVALUE : 0;
    parser->nodes[signature].number = (uint16_t)qualifiers;
    parser_expect(parser, "E");
    return signature;
}

static node_id parse_dimension(struct demangle_parser *parser)
{
    const char *start = parser->next;
    while (is_digit(*parser->next))
        parser->next++;
    node_id dimension =
        parser->next > start || *start == '_' ? parser_text_since(parser, start) : parse_expression(parser);
    parser_expect(parser, "_");
    return dimension;
}

node_id parse_template_parameter(struct demangle_parser *parser)
{
    parser_expect(parser, "T");
    return parser_numbered(parser, NODE_PARAMETER, NULL, parse_index(parser), 0);
}

static node_id parse_pack(struct demangle_parser *parser)
{
    node_id list = parse_list(parser, parse_template_argument, "E");
    parser_expect(parser, "E");
    return parser_node(parser, NODE_PACK, list, 0);
}

node_id parse_template_argument(struct demangle_parser *parser)
{
    if (parser_take(parser, "J") || parser_take(parser, "I"))
        return parser_descend(parser, parse_pack);
    if (*parser->next == 'L')
        return parse_literal(parser);
    if (!parser_take(parser, "X"))
        return parse_type(parser);
    node_id expression = parse_expression(parser);
    parser_expect(parser, "E");
    return expression;
}

node_id parse_template_arguments(struct demangle_parser *parser, node_id name)
{
    if (!parser_take(parser, "I"))
        return name;
    node_id last_name = parser->last_name;
    bool was_in_conversion = parser->is_in_conversion;
    parser->is_in_conversion = false;
    node_id list = parse_list(parser, parse_template_argument, "E");
    parser_expect(parser, "E");
    parser->last_name = last_name;
    parser->is_in_conversion = was_in_conversion;
    return parser_node(parser, NODE_TEMPLATE, name, list);
}

/* In `operator T<int>`, the arguments are the operator's. */
static node_id parse_parameter_type(struct demangle_parser *parser)
{
    node_id parameter = parse_template_parameter(parser);
    if (*parser->next != 'I' || parser->is_in_conversion)
        return parameter;
    return parse_template_arguments(parser, parser_remember(parser, parameter));
}

static node_id parse_extended_type(struct demangle_parser *parser)
{
    if (parser_take(parser, "p"))
        return parser_node(parser, NODE_EXPANSION, parse_type(parser), 0);
    if (parser_take(parser, "v")) {
        node_id dimension = parse_dimension(parser);
        return parser_format(parser, "%r __vector(%l)", dimension, parse_type(parser));
    }
    if (!parser_take(parser, "T"))
        parser_expect(parser, "t");
    node_id expression = parse_expression(parser);
    parser_expect(parser, "E");
    return parser_format(parser, "decltype (%l)", expression, 0);
}

static node_id parse_compound_type(struct demangle_parser *parser)
{
    unsigned qualifiers = parse_qualifiers(parser);
    if (parser_take(parser, "F"))
        return parse_signature(parser, qualifiers);
    if (qualifiers)
        return parser_numbered(parser, NODE_QUALIFIED, NULL, qualifiers, parse_type(parser));
    node_id first;
    switch (*parser->next++) {
    case 'P':
        return parser_node(parser, NODE_POINTER, parse_type(parser), 0);
    case 'R':
        return parser_node(parser, NODE_REFERENCE, parse_type(parser), 0);
    case 'O':
        return parser_node(parser, NODE_RVALUE_REFERENCE, parse_type(parser), 0);
    case 'C':
        return parser_format(parser, "%l _Complex", parse_type(parser), 0);
    case 'A':
        first = parse_dimension(parser);
        return parser_node(parser, NODE_ARRAY, parse_type(parser), first);
    case 'M':
        first = parse_type(parser);
        return parser_node(parser, NODE_MEMBER_POINTER, parse_type(parser), first);
    case 'D':
        return parse_extended_type(parser);
    case 'u':
        return parse_source_name(parser);
    case 'T':
        parser->next--;
        return parse_parameter_type(parser);
    default:
        parser->next--;
        return is_lower(*parser->next) ? parser_fail(parser) : parse_name(parser);
    }
}

static node_id parse_type_below(struct demangle_parser *parser)
{
    node_id type = parse_builtin(parser);
    if (type || parser->has_failed)
        return type;
    if (*parser->next != 'S' || parser->next[1] == 't')
        return parser_remember(parser, parse_compound_type(parser));
    type = parse_substitution(parser);
    return *parser->next == 'I' ? parser_remember(parser, parse_template_arguments(parser, type)) : type;
}

node_id parse_type(struct demangle_parser *parser)
{
    return parser_descend(parser, parse_type_below);
}
