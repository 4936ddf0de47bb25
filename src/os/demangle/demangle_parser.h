/* What the parts of the parser share. Each parse function reads the production of its name. */
#pragma once

#include "os/demangle/demangle_tree.h"

/* `end` is at the terminator. A failure moves `next` there, so all that follows fails at once. */
struct demangle_parser {
    const char *next, *end;
    bool has_failed;
    bool is_in_conversion;
    bool has_old_scopes; /* before GCC 11, the scope of a dependent name was written as a type */
    uintptr_t lowest_stack_level;
    unsigned name_qualifiers; /* of the member function whose name has just been read */
    node_id last_name;        /* which a constructor repeats */
    size_t node_count, substitution_count;
    node_id substitutions[DEMANGLE_MOST_SUBSTITUTIONS];
    struct demangle_node nodes[DEMANGLE_MOST_NODES];
};

typedef node_id parse_function(struct demangle_parser *parser);

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool is_lower(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

node_id parser_fail(struct demangle_parser *parser);
bool parser_sees(const struct demangle_parser *parser, const char *code);
bool parser_take(struct demangle_parser *parser, const char *code);
void parser_expect(struct demangle_parser *parser, const char *code);

/* Every cycle in the grammar passes through this, which bounds the stack. */
node_id parser_descend(struct demangle_parser *parser, parse_function *parse);

node_id parser_node(struct demangle_parser *parser, enum node_kind kind, node_id left, node_id right);
node_id parser_format(struct demangle_parser *parser, const char *format, node_id left, node_id right);
node_id parser_numbered(struct demangle_parser *parser, enum node_kind kind, const char *text, size_t number,
                        node_id left);
node_id parser_text_since(struct demangle_parser *parser, const char *start);

/* Makes it a candidate for substitution. */
node_id parser_remember(struct demangle_parser *parser, node_id node);

/* Zero without digits. */
size_t parse_number(struct demangle_parser *parser);
/* "_" is 0, "0_" is 1, and so on. */
size_t parse_index(struct demangle_parser *parser);
/* Up to one of the letters or the end, which is not taken. */
node_id parse_list(struct demangle_parser *parser, parse_function *parse, const char *terminators);

parse_function parse_encoding, parse_name, parse_source_name, parse_substitution, parse_scope_levels;
node_id parse_unqualified_name(struct demangle_parser *parser, node_id scope);

parse_function parse_type, parse_parameters, parse_template_parameter, parse_template_argument;
unsigned parse_qualifiers(struct demangle_parser *parser);
/* The name itself if none follow. */
node_id parse_template_arguments(struct demangle_parser *parser, node_id name);

parse_function parse_expression, parse_literal, parse_operator_name;
