/* Writes a tree as GNU's tools do, so that names can be compared with theirs. A declarator surrounds its
 * name, as in `void (*name)(int)`, so each node has a head and a tail. */
#include "os/demangle/demangle_tree.h"

#include <string.h>

enum {
    /* Shared nodes let a short name stand for an exponentially large tree. This is a few milliseconds. */
    MOST_STEPS = 200000,
    WHOLE_PACK = -1,
};

/* The template arguments of a function that is being written. */
struct scope {
    node_id arguments;
    const struct scope *outer;
};

/* A template's argument belongs to the scope outside that template. */
struct term {
    const struct demangle_node *node;
    const struct scope *scope;
};

struct printer {
    const struct demangle_node *nodes;
    char *next, *last; /* there is room for the terminator at `last` */
    char previous;
    bool has_failed, is_in_lambda;
    unsigned steps;
    uintptr_t lowest_stack_level;
    int pack_index;
    node_id template_arguments; /* of the innermost template name, for a conversion operator in it */
};

static void print(struct printer *printer, node_id id, const struct scope *scope);
static void print_head(struct printer *printer, struct term term);
static void print_tail(struct printer *printer, struct term term);

static bool step(struct printer *printer)
{
    printer->has_failed |=
        ++printer->steps > MOST_STEPS || DEMANGLE_STACK_LEVEL() < printer->lowest_stack_level;
    return !printer->has_failed;
}

static void put_bytes(struct printer *printer, const char *text, size_t bytes)
{
    if (bytes > (size_t)(printer->last - printer->next)) {
        printer->has_failed = true;
    } else if (bytes) {
        printer->next = mempcpy(printer->next, text, bytes);
        printer->previous = text[bytes - 1];
    }
}

static void put(struct printer *printer, const char *text)
{
    put_bytes(printer, text, strlen(text));
}

static void put_number(struct printer *printer, unsigned number)
{
    unsigned unit = 1;
    while (number / unit >= 10)
        unit *= 10;
    for (; unit; unit /= 10)
        put_bytes(printer, &"0123456789"[number / unit % 10], 1);
}

static void put_qualifiers(struct printer *printer, unsigned qualifiers)
{
    static const char words[][sizeof " volatile"] = {" const", " volatile", " restrict",
                                                     " &",     " &&",       " noexcept"};
    for (size_t bit = 0; bit < sizeof words / sizeof *words; bit++)
        if (qualifiers >> bit & 1)
            put(printer, words[bit]);
}

static node_id element_at(struct printer *printer, node_id list, unsigned index)
{
    for (; list && index && step(printer); index--)
        list = printer->nodes[list].right;
    return printer->nodes[list].left;
}

/* Looks through template parameters. */
static struct term resolve(struct printer *printer, node_id id, const struct scope *scope)
{
    const struct demangle_node *nodes = printer->nodes;
    while (nodes[id].kind == NODE_PARAMETER && !printer->is_in_lambda) {
        id = scope ? element_at(printer, scope->arguments, nodes[id].number) : 0;
        if (nodes[id].kind == NODE_PACK && printer->pack_index != WHOLE_PACK)
            id = element_at(printer, nodes[id].left, (unsigned)printer->pack_index);
        printer->has_failed |= !id;
        scope = scope ? scope->outer : NULL;
    }
    return (struct term){&nodes[id], scope};
}

static bool is_reference(struct term term)
{
    return term.node->kind == NODE_REFERENCE || term.node->kind == NODE_RVALUE_REFERENCE;
}

static bool is_indirect(struct term term)
{
    return is_reference(term) || term.node->kind == NODE_POINTER || term.node->kind == NODE_MEMBER_POINTER;
}

static struct term left_of(struct printer *printer, struct term term)
{
    return resolve(printer, term.node->left, term.scope);
}

/* A reference to a reference is one, and to an rvalue only if both are. */
static struct term collapse(struct printer *printer, struct term term)
{
    while (is_reference(term) && step(printer)) {
        struct term target = left_of(printer, term);
        if (!is_reference(target) ||
            (term.node->kind == NODE_REFERENCE && target.node->kind != NODE_REFERENCE))
            break;
        term = target;
    }
    return term;
}

static struct term target_of(struct printer *printer, struct term term)
{
    struct term target = left_of(printer, term);
    while (is_reference(term) && is_reference(target) && step(printer))
        target = left_of(printer, target);
    return target;
}

/* What opens the parentheses that a pointer to this type needs, or NULL. */
static const char *opening_for(struct printer *printer, struct term type)
{
    while (type.node->kind == NODE_QUALIFIED && step(printer))
        type = left_of(printer, type);
    if (type.node->kind == NODE_SIGNATURE)
        return "(";
    return type.node->kind == NODE_ARRAY ? " (" : NULL;
}

static bool has_tail(struct printer *printer, struct term type)
{
    while ((is_indirect(type) || type.node->kind == NODE_QUALIFIED) && step(printer))
        type = left_of(printer, type);
    return opening_for(printer, type) != NULL;
}

/* An empty pack leaves no comma. */
static void print_element(struct printer *printer, const char *start, node_id id, const struct scope *scope)
{
    char *before = printer->next;
    if (before != start)
        put(printer, ", ");
    const char *after_comma = printer->next;
    print(printer, id, scope);
    if (printer->next == after_comma)
        printer->next = before;
}

static void print_list(struct printer *printer, node_id list, const struct scope *scope)
{
    const char *start = printer->next;
    for (; list && step(printer); list = printer->nodes[list].right)
        print_element(printer, start, printer->nodes[list].left, scope);
}

static void print_operand(struct printer *printer, node_id id, const struct scope *scope)
{
    enum node_kind kind = printer->nodes[id].kind;
    bool is_simple = kind == NODE_TEXT || kind == NODE_SCOPED || kind == NODE_OPERAND;
    put(printer, is_simple ? "" : "(");
    print(printer, id, scope);
    put(printer, is_simple ? "" : ")");
}

static void print_format(struct printer *printer, struct term term)
{
    for (const char *next = term.node->text; *next; next++) {
        if (*next != '%')
            put_bytes(printer, next, 1);
        else if (*++next == 'n')
            put_number(printer, term.node->number);
        else if (*next == 'l' || *next == 'r')
            print(printer, *next == 'l' ? term.node->left : term.node->right, term.scope);
        else
            print_operand(printer, *next == 'L' ? term.node->left : term.node->right, term.scope);
    }
}

/* The pack that a pattern is expanded over, or none. */
static node_id find_pack(struct printer *printer, node_id id, const struct scope *scope)
{
    node_id pack = 0;
    for (; id && scope && !pack && step(printer); id = printer->nodes[id].right) {
        const struct demangle_node *node = &printer->nodes[id];
        if (node->kind == NODE_EXPANSION || node->kind == NODE_LAMBDA || node->kind == NODE_LOCAL)
            break;
        if (node->kind == NODE_PARAMETER) {
            node_id argument = element_at(printer, scope->arguments, node->number);
            pack = printer->nodes[argument].kind == NODE_PACK ? argument : 0;
        } else {
            pack = find_pack(printer, node->left, scope);
        }
    }
    return pack;
}

static unsigned pack_size(struct printer *printer, node_id pack)
{
    unsigned size = 0;
    for (node_id list = printer->nodes[pack].left; list && step(printer); list = printer->nodes[list].right)
        size++;
    return size;
}

static void print_expansion(struct printer *printer, struct term term)
{
    node_id pack = printer->is_in_lambda ? 0 : find_pack(printer, term.node->left, term.scope);
    if (!pack) {
        print_operand(printer, term.node->left, term.scope);
        put(printer, "...");
        return;
    }
    const char *start = printer->next;
    int outer_index = printer->pack_index;
    for (int index = 0, size = (int)pack_size(printer, pack); index < size; index++) {
        printer->pack_index = index;
        print_element(printer, start, term.node->left, term.scope);
    }
    printer->pack_index = outer_index;
}

static void print_template(struct printer *printer, struct term term)
{
    printer->template_arguments = term.node->right;
    node_id name = term.node->left;
    if (printer->nodes[name].kind == NODE_SCOPED) {
        print(printer, printer->nodes[name].left, term.scope);
        put(printer, "::");
        name = printer->nodes[name].right;
        printer->template_arguments = term.node->right;
    }
    print(printer, name, term.scope);
    put(printer, printer->previous == '<' ? " <" : "<");
    print_list(printer, term.node->right, term.scope);
    put(printer, printer->previous == '>' ? " >" : ">");
    printer->template_arguments = 0;
}

static void print_conversion(struct printer *printer, struct term term)
{
    struct scope scope = {printer->template_arguments, term.scope};
    put(printer, "operator ");
    print(printer, term.node->left, scope.arguments ? &scope : term.scope);
}

static void print_function(struct printer *printer, struct term term)
{
    const struct demangle_node *name = &printer->nodes[term.node->left];
    while (name->kind == NODE_LOCAL)
        name = &printer->nodes[name->right];
    struct scope scope = {name->right, term.scope};
    struct term signature = {&printer->nodes[term.node->right],
                             name->kind == NODE_TEMPLATE ? &scope : term.scope};
    bool was_in_lambda = printer->is_in_lambda;
    printer->is_in_lambda &= name->kind != NODE_TEMPLATE;
    print_head(printer, signature);
    print(printer, term.node->left, term.scope);
    print_tail(printer, signature);
    printer->is_in_lambda = was_in_lambda;
}

static void print_indirection(struct printer *printer, struct term term)
{
    term = collapse(printer, term);
    struct term target = target_of(printer, term);
    print_head(printer, target);
    const char *opening = opening_for(printer, target);
    bool is_member = term.node->kind == NODE_MEMBER_POINTER;
    put(printer, opening ?: is_member ? " " : "");
    if (is_member) {
        print(printer, term.node->right, term.scope);
        put(printer, "::");
    }
    put(printer, !is_reference(term) ? "*" : term.node->kind == NODE_REFERENCE ? "&" : "&&");
}

static void print_qualified(struct printer *printer, struct term term)
{
    unsigned qualifiers = 0;
    for (; term.node->kind == NODE_QUALIFIED && step(printer); term = left_of(printer, term))
        qualifiers |= term.node->number;
    print_head(printer, term);
    if (term.node->kind != NODE_SIGNATURE)
        put_qualifiers(printer, qualifiers);
}

static void print_result(struct printer *printer, struct term signature)
{
    if (!signature.node->left)
        return;
    struct term result = left_of(printer, signature);
    print_head(printer, result);
    put(printer, has_tail(printer, result) ? "" : " ");
}

static void print_lambda(struct printer *printer, struct term term)
{
    bool was_in_lambda = printer->is_in_lambda;
    printer->is_in_lambda = true;
    print_format(printer, term);
    printer->is_in_lambda = was_in_lambda;
}

static void print_operation(struct printer *printer, struct term term)
{
    if (term.node->left)
        print_operand(printer, term.node->left, term.scope);
    put(printer, term.node->text);
    if (term.node->right)
        print_operand(printer, term.node->right, term.scope);
}

static void print_head_by_kind(struct printer *printer, struct term term)
{
    const struct demangle_node *node = term.node;
    switch ((enum node_kind)node->kind) {
    case NODE_TEXT:
        put_bytes(printer, node->text, node->number);
        break;
    case NODE_BUILTIN:
    case NODE_FORMAT:
    case NODE_OPERAND:
    case NODE_SPECIAL:
        print_format(printer, term);
        break;
    case NODE_CONVERSION:
        print_conversion(printer, term);
        break;
    case NODE_LAMBDA:
        print_lambda(printer, term);
        break;
    case NODE_LIST:
        print_list(printer, (node_id)(node - printer->nodes), term.scope);
        break;
    case NODE_SCOPED:
    case NODE_LOCAL:
        print(printer, node->left, term.scope);
        put(printer, "::");
        print(printer, node->right, term.scope);
        break;
    case NODE_TEMPLATE:
        print_template(printer, term);
        break;
    case NODE_PARAMETER:
        put(printer, "auto:");
        put_number(printer, node->number + 1U);
        break;
    case NODE_PACK:
        print_list(printer, node->left, term.scope);
        break;
    case NODE_EXPANSION:
        print_expansion(printer, term);
        break;
    case NODE_PACK_SIZE:
        put_number(printer, pack_size(printer, find_pack(printer, node->left, term.scope)));
        break;
    case NODE_FUNCTION:
        print_function(printer, term);
        break;
    case NODE_SIGNATURE:
        print_result(printer, term);
        break;
    case NODE_QUALIFIED:
        print_qualified(printer, term);
        break;
    case NODE_POINTER:
    case NODE_REFERENCE:
    case NODE_RVALUE_REFERENCE:
    case NODE_MEMBER_POINTER:
        print_indirection(printer, term);
        break;
    case NODE_ARRAY:
        print_head(printer, left_of(printer, term));
        break;
    case NODE_OPERATION:
        print_operation(printer, term);
        break;
    }
}

static void print_head(struct printer *printer, struct term term)
{
    if (step(printer))
        print_head_by_kind(printer, term);
}

static void print_tail(struct printer *printer, struct term term)
{
    for (; step(printer); term = target_of(printer, term)) {
        if (is_indirect(term)) {
            put(printer, opening_for(printer, target_of(printer, term)) ? ")" : "");
        } else if (term.node->kind == NODE_ARRAY) {
            put(printer, printer->previous == ']' ? "[" : " [");
            print(printer, term.node->right, term.scope);
            put(printer, "]");
        } else if (term.node->kind == NODE_SIGNATURE) {
            put(printer, "(");
            print_list(printer, term.node->right, term.scope);
            put(printer, ")");
            put_qualifiers(printer, term.node->number);
        } else if (term.node->kind != NODE_QUALIFIED) {
            break;
        }
    }
}

static void print(struct printer *printer, node_id id, const struct scope *scope)
{
    struct term term = resolve(printer, id, scope);
    print_head(printer, term);
    print_tail(printer, term);
}

bool demangle_print(const struct demangle_node *nodes, node_id root, char *result, size_t capacity)
{
    struct printer printer = {.nodes = nodes,
                              .next = result,
                              .last = result + capacity - 1,
                              .pack_index = WHOLE_PACK,
                              .lowest_stack_level = DEMANGLE_STACK_LEVEL() - DEMANGLE_STACK_BYTES};
    print(&printer, root, NULL);
    *printer.next = '\0';
    return !printer.has_failed;
}
