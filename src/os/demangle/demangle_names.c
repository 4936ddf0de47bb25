/* The names of functions, variables and classes. */
#include "os/demangle/demangle_parser.h"

#include <string.h>

#define ANONYMOUS_PREFIX "_GLOBAL__N"

enum {
    SUBSTITUTION_BASE = 36
};

node_id parse_source_name(struct demangle_parser *parser)
{
    size_t bytes = parse_number(parser);
    if (!bytes || bytes > (size_t)(parser->end - parser->next))
        return parser_fail(parser);
    bool is_anonymous = parser_sees(parser, ANONYMOUS_PREFIX);
    parser->next += bytes;
    return parser->last_name = is_anonymous ? parser_format(parser, "(anonymous namespace)", 0, 0)
                                            : parser_text_since(parser, parser->next - bytes);
}

static node_id parse_tags(struct demangle_parser *parser, node_id name)
{
    node_id last_name = parser->last_name;
    while (parser_take(parser, "B")) {
        bool is_conversion = parser->nodes[name].kind == NODE_CONVERSION;
        bool is_special = is_conversion || parser->nodes[name].kind == NODE_SPECIAL;
        name = parser_format(parser, "%l[abi:%r]", name, parse_source_name(parser));
        parser->nodes[name].kind = is_special ? NODE_SPECIAL : NODE_FORMAT;
    }
    parser->last_name = last_name;
    return name;
}

static node_id parse_abbreviation(struct demangle_parser *parser)
{
    static const struct {
        char code[2], brief[18], class_name[15], whole[71];
    } abbreviations[] = {
        {"a", "std::allocator", "allocator", "std::allocator"},
        {"b", "std::basic_string", "basic_string", "std::basic_string"},
        {"s", "std::string", "basic_string",
         "std::basic_string<char, std::char_traits<char>, std::allocator<char> >"},
        {"i", "std::istream", "basic_istream", "std::basic_istream<char, std::char_traits<char> >"},
        {"o", "std::ostream", "basic_ostream", "std::basic_ostream<char, std::char_traits<char> >"},
        {"d", "std::iostream", "basic_iostream", "std::basic_iostream<char, std::char_traits<char> >"},
    };
    for (size_t i = 0; i < sizeof abbreviations / sizeof *abbreviations; i++) {
        if (!parser_take(parser, abbreviations[i].code))
            continue;
        bool is_whole = *parser->next == 'C' || (*parser->next == 'D' && is_digit(parser->next[1]));
        parser->last_name = parser_format(parser, abbreviations[i].class_name, 0, 0);
        node_id name =
            parser_format(parser, is_whole ? abbreviations[i].whole : abbreviations[i].brief, 0, 0);
        return *parser->next == 'B' ? parser_remember(parser, parse_tags(parser, name)) : name;
    }
    return parser_fail(parser);
}

node_id parse_substitution(struct demangle_parser *parser)
{
    parser_expect(parser, "S");
    if (parser_take(parser, "t"))
        return parser_format(parser, "std", 0, 0);
    if (is_lower(*parser->next))
        return parse_abbreviation(parser);
    size_t index = 0, offset = *parser->next != '_';
    while (!parser_take(parser, "_")) {
        char digit = *parser->next;
        if (index >= DEMANGLE_MOST_SUBSTITUTIONS || !(is_digit(digit) || (digit >= 'A' && digit <= 'Z')))
            return parser_fail(parser);
        index = index * SUBSTITUTION_BASE + (size_t)(is_digit(digit) ? digit - '0' : digit - 'A' + 10);
        parser->next++;
    }
    index += offset;
    return index < parser->substitution_count ? parser->substitutions[index] : parser_fail(parser);
}

/* It tells apart entities of one name in one function, and is not shown. */
static void skip_discriminator(struct demangle_parser *parser)
{
    if (parser_take(parser, "__")) {
        if (parse_number(parser) >= 10)
            parser_expect(parser, "_");
    } else if (parser_take(parser, "_")) {
        parse_number(parser);
    }
}

static node_id parse_constructor_or_destructor(struct demangle_parser *parser)
{
    const char *format = *parser->next++ == 'C' ? "%l" : "~%l";
    bool is_inherited = parser_take(parser, "I");
    if (!is_digit(*parser->next) || !parser->last_name)
        return parser_fail(parser);
    parser->next++;
    if (is_inherited)
        parse_type(parser);
    return parser_numbered(parser, NODE_SPECIAL, format, 0, parser->last_name);
}

static node_id parse_lambda(struct demangle_parser *parser)
{
    node_id parameters = parse_parameters(parser);
    parser_expect(parser, "E");
    return parser_numbered(parser, NODE_LAMBDA, "{lambda(%l)#%n}", parse_index(parser) + 1, parameters);
}

node_id parse_unqualified_name(struct demangle_parser *parser, node_id scope)
{
    node_id name;
    if (is_digit(*parser->next)) {
        name = parse_source_name(parser);
    } else if (is_lower(*parser->next)) {
        name = parse_operator_name(parser);
    } else if (parser_take(parser, "DC")) {
        name = parser_format(parser, "[%l]", parse_list(parser, parse_source_name, "E"), 0);
        parser_expect(parser, "E");
    } else if (*parser->next == 'C' || *parser->next == 'D') {
        name = parse_constructor_or_destructor(parser);
    } else if (parser_take(parser, "L")) {
        name = parse_source_name(parser);
        skip_discriminator(parser);
    } else if (parser_take(parser, "Ul")) {
        name = parse_lambda(parser);
    } else {
        parser_expect(parser, "Ut");
        name = parser_numbered(parser, NODE_FORMAT, "{unnamed type#%n}", parse_index(parser) + 1, 0);
    }
    name = parse_tags(parser, name);
    return scope ? parser_node(parser, NODE_SCOPED, scope, name) : name;
}

static node_id parse_prefix(struct demangle_parser *parser, bool has_candidates)
{
    node_id name = 0;
    while (!parser_take(parser, "E") && !parser->has_failed) {
        if (parser_take(parser, "M"))
            continue;
        if (!name && *parser->next == 'S') {
            name = parse_substitution(parser);
            continue;
        }
        if (!name && (parser_sees(parser, "DT") || parser_sees(parser, "Dt"))) {
            name = parse_type(parser);
            continue;
        }
        if (!name && *parser->next == 'T')
            name = parse_template_parameter(parser);
        else if (name && *parser->next == 'I')
            name = parse_template_arguments(parser, name);
        else
            name = parse_unqualified_name(parser, name);
        if (has_candidates && *parser->next != 'E')
            parser_remember(parser, name);
    }
    return name ?: parser_fail(parser);
}

node_id parse_scope_levels(struct demangle_parser *parser)
{
    return parse_prefix(parser, false);
}

static node_id parse_nested_name(struct demangle_parser *parser)
{
    unsigned qualifiers = parse_qualifiers(parser);
    if (parser_take(parser, "R"))
        qualifiers |= QUALIFIER_LVALUE;
    else if (parser_take(parser, "O"))
        qualifiers |= QUALIFIER_RVALUE;
    node_id name = parse_prefix(parser, true);
    parser->name_qualifiers = qualifiers;
    return name;
}

static node_id parse_local_name(struct demangle_parser *parser)
{
    node_id function = parse_encoding(parser);
    parser_expect(parser, "E");
    if (parser->nodes[function].kind == NODE_FUNCTION)
        parser->nodes[parser->nodes[function].right].left = 0;
    if (parser_take(parser, "d"))
        function =
            parser_numbered(parser, NODE_FORMAT, "%l::{default arg#%n}", parse_index(parser) + 1, function);
    node_id entity = parser_take(parser, "s") ? parser_format(parser, "string literal", 0, 0)
                                              : parser_descend(parser, parse_name);
    skip_discriminator(parser);
    return parser_node(parser, NODE_LOCAL, function, entity);
}

node_id parse_name(struct demangle_parser *parser)
{
    if (parser_take(parser, "N"))
        return parse_nested_name(parser);
    if (parser_take(parser, "Z"))
        return parse_local_name(parser);
    node_id name;
    if (*parser->next == 'S' && parser->next[1] != 't') {
        name = parse_substitution(parser);
    } else {
        name = parse_unqualified_name(parser, *parser->next == 'S' ? parse_substitution(parser) : 0);
        if (*parser->next == 'I')
            parser_remember(parser, name);
    }
    name = parse_template_arguments(parser, name);
    parser->name_qualifiers = 0;
    return name;
}

static void skip_offset(struct demangle_parser *parser)
{
    parser_take(parser, "n");
    parse_number(parser);
    parser_expect(parser, "_");
}

static void skip_call_offset(struct demangle_parser *parser)
{
    if (parser_take(parser, "v"))
        skip_offset(parser);
    else
        parser_expect(parser, "h");
    skip_offset(parser);
}

static node_id parse_thunk(struct demangle_parser *parser)
{
    const char *format = *parser->next == 'v' ? "virtual thunk to %l" : "non-virtual thunk to %l";
    if (parser_take(parser, "c")) {
        format = "covariant return thunk to %l";
        skip_call_offset(parser);
    }
    skip_call_offset(parser);
    return parser_format(parser, format, parse_encoding(parser), 0);
}

static node_id parse_special_name(struct demangle_parser *parser)
{
    static const struct {
        char code[4], format[32];
        parse_function *parse;
    } specials[] = {
        {"TV", "vtable for %l", parse_type},
        {"TT", "VTT for %l", parse_type},
        {"TI", "typeinfo for %l", parse_type},
        {"TS", "typeinfo name for %l", parse_type},
        {"TH", "TLS init function for %l", parse_name},
        {"TW", "TLS wrapper function for %l", parse_name},
        {"GV", "guard variable for %l", parse_name},
        {"GTt", "transaction clone for %l", parse_encoding},
        {"GTn", "non-transaction clone for %l", parse_encoding},
    };
    for (size_t i = 0; i < sizeof specials / sizeof *specials; i++)
        if (parser_take(parser, specials[i].code))
            return parser_format(parser, specials[i].format, specials[i].parse(parser), 0);
    if (parser_take(parser, "TC")) {
        node_id whole = parse_type(parser);
        skip_offset(parser);
        return parser_format(parser, "construction vtable for %r-in-%l", whole, parse_type(parser));
    }
    parser_expect(parser, "T");
    return parse_thunk(parser);
}

static bool has_return_type(const struct demangle_node *nodes, node_id name)
{
    while (nodes[name].kind == NODE_LOCAL)
        name = nodes[name].right;
    if (nodes[name].kind != NODE_TEMPLATE)
        return false;
    name = nodes[name].left;
    if (nodes[name].kind == NODE_SCOPED)
        name = nodes[name].right;
    return nodes[name].kind != NODE_SPECIAL && nodes[name].kind != NODE_CONVERSION;
}

static node_id parse_encoding_below(struct demangle_parser *parser)
{
    if (*parser->next == 'T' || *parser->next == 'G')
        return parse_special_name(parser);
    node_id name = parse_name(parser);
    if (strchr("E.", *parser->next))
        return name;
    unsigned qualifiers = parser->name_qualifiers;
    node_id result = has_return_type(parser->nodes, name) ? parse_type(parser) : 0;
    node_id signature = parser_node(parser, NODE_SIGNATURE, result, parse_parameters(parser));
    parser->nodes[signature].number = (uint16_t)qualifiers;
    return parser_node(parser, NODE_FUNCTION, name, signature);
}

node_id parse_encoding(struct demangle_parser *parser)
{
    return parser_descend(parser, parse_encoding_below);
}
