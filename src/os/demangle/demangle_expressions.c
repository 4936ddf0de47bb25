/* Operators, and the expressions in template arguments and decltype. */
#include "os/demangle/demangle_parser.h"

#include <string.h>

/* With no operands, it is known only as the name of a function. */
static const struct operator_code {
    char code[3], symbol[10];
    uint8_t operands;
} operator_codes[] = {
    {"nw", " new", 0},      {"na", " new[]", 0}, {"dl", " delete", 0}, {"da", " delete[]", 0},
    {"aw", " co_await", 0}, {"cl", "()", 0},     {"ix", "[]", 0},      {"ps", "+", 1},
    {"ng", "-", 1},         {"ad", "&", 1},      {"de", "*", 1},       {"co", "~", 1},
    {"nt", "!", 1},         {"pp", "++", 1},     {"mm", "--", 1},      {"pl", "+", 2},
    {"mi", "-", 2},         {"ml", "*", 2},      {"dv", "/", 2},       {"rm", "%", 2},
    {"an", "&", 2},         {"or", "|", 2},      {"eo", "^", 2},       {"aS", "=", 2},
    {"pL", "+=", 2},        {"mI", "-=", 2},     {"mL", "*=", 2},      {"dV", "/=", 2},
    {"rM", "%=", 2},        {"aN", "&=", 2},     {"oR", "|=", 2},      {"eO", "^=", 2},
    {"ls", "<<", 2},        {"rs", ">>", 2},     {"lS", "<<=", 2},     {"rS", ">>=", 2},
    {"eq", "==", 2},        {"ne", "!=", 2},     {"lt", "<", 2},       {"gt", ">", 2},
    {"le", "<=", 2},        {"ge", ">=", 2},     {"ss", "<=>", 2},     {"aa", "&&", 2},
    {"oo", "||", 2},        {"cm", ",", 2},      {"pm", "->*", 2},     {"pt", "->", 2},
    {"dt", ".", 2},         {"ds", ".*", 2},
};

static const struct operator_code *take_operator(struct demangle_parser *parser)
{
    for (size_t i = 0; i < sizeof operator_codes / sizeof *operator_codes; i++)
        if (parser_take(parser, operator_codes[i].code))
            return &operator_codes[i];
    return NULL;
}

node_id parse_operator_name(struct demangle_parser *parser)
{
    parser_take(parser, "on");
    if (parser_take(parser, "cv")) {
        parser->is_in_conversion = true;
        node_id type = parse_type(parser);
        parser->is_in_conversion = false;
        return parser_node(parser, NODE_CONVERSION, type, 0);
    }
    if (parser_take(parser, "li"))
        return parser_format(parser, "operator\"\" %l", parse_source_name(parser), 0);
    const struct operator_code *code = take_operator(parser);
    if (!code)
        return parser_fail(parser);
    node_id symbol = parser_numbered(parser, NODE_TEXT, code->symbol, strlen(code->symbol), 0);
    return parser_format(parser, "operator%l", symbol, 0);
}

static const char *literal_format(const struct demangle_node *type, const char *value)
{
    switch (type->kind == NODE_BUILTIN ? type->number : 0) {
    case 'b':
        return *value == '0' ? "false" : "true";
    case 'i':
        return "%r";
    case 'j':
        return "%ru";
    case 'l':
        return "%rl";
    case 'm':
        return "%rul";
    case 'x':
        return "%rll";
    case 'y':
        return "%rull";
    case 'f':
    case 'd':
    case 'e':
        return "(%l)[%r]";
    default:
        return *value == 'E' ? "%l" : "(%l)%r";
    }
}

static node_id parse_value(struct demangle_parser *parser)
{
    node_id type = parse_type(parser);
    bool is_negative = parser_take(parser, "n");
    const char *start = parser->next;
    parser->next = strchrnul(start, 'E');
    node_id value = parser_text_since(parser, start);
    if (is_negative)
        value = parser_format(parser, "-%l", value, 0);
    return parser_format(parser, literal_format(&parser->nodes[type], start), type, value);
}

node_id parse_literal(struct demangle_parser *parser)
{
    parser_expect(parser, "L");
    node_id literal =
        parser_take(parser, "_Z") || parser_take(parser, "Z") ? parse_encoding(parser) : parse_value(parser);
    parser_expect(parser, "E");
    return literal;
}

static node_id parse_expressions(struct demangle_parser *parser)
{
    node_id list = parse_list(parser, parse_expression, "E");
    parser_expect(parser, "E");
    return list;
}

static node_id parse_dependent_name(struct demangle_parser *parser)
{
    bool has_levels = !parser->has_old_scopes && is_digit(*parser->next);
    node_id scope = has_levels ? parse_scope_levels(parser) : parse_type(parser);
    return parse_template_arguments(parser, parse_unqualified_name(parser, scope));
}

static node_id parse_cast(struct demangle_parser *parser)
{
    node_id type = parse_type(parser);
    if (parser_take(parser, "_"))
        return parser_format(parser, "(%l)(%r)", type, parse_expressions(parser));
    return parser_format(parser, "(%l)%R", type, parse_expression(parser));
}

static node_id parse_branches(struct demangle_parser *parser)
{
    node_id first = parse_expression(parser);
    return parser_format(parser, "%L : %R", first, parse_expression(parser));
}

static node_id parse_new(struct demangle_parser *parser)
{
    node_id placement = parse_list(parser, parse_expression, "_");
    parser_expect(parser, "_");
    node_id object = parse_type(parser);
    if (parser_take(parser, "pi"))
        object = parser_format(parser, "%l(%r)", object, parse_expressions(parser));
    else
        parser_expect(parser, "E");
    return parser_format(parser, placement ? "new (%l) %r" : "new %r", placement, object);
}

/* A function that is called is shown without its signature. */
static node_id parse_callee(struct demangle_parser *parser)
{
    node_id callee = parse_expression(parser);
    return parser->nodes[callee].kind == NODE_FUNCTION ? parser->nodes[callee].left : callee;
}

static node_id parse_operation(struct demangle_parser *parser)
{
    const struct operator_code *code = take_operator(parser);
    if (!code || !code->operands)
        return parser_fail(parser);
    bool is_step = code->operands == 1 && code->symbol[1];
    bool is_postfix = is_step && !parser_take(parser, "_");
    node_id left = code->operands == 2 || is_postfix ? parse_expression(parser) : 0;
    node_id right = is_postfix ? 0 : parse_expression(parser);
    const struct demangle_node *operand = &parser->nodes[right];
    if (!left && operand->kind == NODE_FUNCTION && parser->nodes[operand->left].kind == NODE_SCOPED &&
        !parser->nodes[operand->right].number)
        right = operand->left;
    node_id operation = parser_node(parser, NODE_OPERATION, left, right);
    parser->nodes[operation].text = code->symbol;
    /* It would seem to end a template's arguments. */
    return strcmp(code->symbol, ">") == 0 ? parser_format(parser, "(%l)", operation, 0) : operation;
}

static const struct form {
    char code[3], format[25];
    uint8_t kind;
    parse_function *parse_left, *parse_right;
} forms[] = {
    {"cl", "%L(%r)", NODE_FORMAT, parse_callee, parse_expressions},
    {"ix", "%L[%r]", NODE_FORMAT, parse_expression, parse_expression},
    {"qu", "%L?%r", NODE_FORMAT, parse_expression, parse_branches},
    {"il", "{%l}", NODE_OPERAND, parse_expressions, NULL},
    {"tl", "%l{%r}", NODE_OPERAND, parse_type, parse_expressions},
    {"st", "sizeof (%l)", NODE_FORMAT, parse_type, NULL},
    {"sz", "sizeof %L", NODE_FORMAT, parse_expression, NULL},
    {"at", "alignof (%l)", NODE_FORMAT, parse_type, NULL},
    {"az", "alignof %L", NODE_FORMAT, parse_expression, NULL},
    {"nx", "noexcept(%l)", NODE_FORMAT, parse_expression, NULL},
    {"gs", "::%l", NODE_FORMAT, parse_expression, NULL},
    {"sc", "static_cast<%l>(%r)", NODE_FORMAT, parse_type, parse_expression},
    {"dc", "dynamic_cast<%l>(%r)", NODE_FORMAT, parse_type, parse_expression},
    {"cc", "const_cast<%l>(%r)", NODE_FORMAT, parse_type, parse_expression},
    {"rc", "reinterpret_cast<%l>(%r)", NODE_FORMAT, parse_type, parse_expression},
    {"sp", "", NODE_EXPANSION, parse_expression, NULL},
    {"sZ", "", NODE_PACK_SIZE, parse_expression, NULL},
};

static node_id parse_form(struct demangle_parser *parser, const struct form *form)
{
    node_id left = form->parse_left(parser);
    node_id node =
        parser_format(parser, form->format, left, form->parse_right ? form->parse_right(parser) : 0);
    parser->nodes[node].kind = form->kind;
    return node;
}

static node_id parse_expression_below(struct demangle_parser *parser)
{
    if (*parser->next == 'L')
        return parse_literal(parser);
    if (*parser->next == 'T')
        return parse_template_parameter(parser);
    if (is_digit(*parser->next) || parser_sees(parser, "on"))
        return parse_template_arguments(parser, parse_unqualified_name(parser, 0));
    if (parser_take(parser, "sr"))
        return parse_dependent_name(parser);
    if (parser_take(parser, "cv"))
        return parse_cast(parser);
    if (parser_take(parser, "nw"))
        return parse_new(parser);
    if (parser_take(parser, "fpT"))
        return parser_numbered(parser, NODE_OPERAND, "this", 0, 0);
    if (parser_take(parser, "fp"))
        return parser_numbered(parser, NODE_OPERAND, "{parm#%n}", parse_index(parser) + 1, 0);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (parser_take(parser, forms[i].code))
            return parse_form(parser, &forms[i]);
    return parse_operation(parser);
}

node_id parse_expression(struct demangle_parser *parser)
{
    return parser_descend(parser, parse_expression_below);
}
