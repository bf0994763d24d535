/* Makes the nodes of a tree from the skimmer's tokens. It decodes their strings, and copies only
 * those that decoding changes. */
#pragma once

#include "web/html/builder.h"
#include "web/html/decoder.h"
#include "web/html/token.h"

typedef struct {
    Builder *builder;
    Decoder decoder;
    AttributeList attributes; /* of the latest start tag, from token_list_attributes() */
    GString *scratch;
    const char *counted; /* the newlines before this are in `line`; NULL if lines are not wanted */
    uint32_t line;
    bool unsure; /* a name has a character that is escaped for gumbo (see escaping.h) */
} NodeMaker;

void node_maker_init(NodeMaker *maker);
void node_maker_clear(NodeMaker *maker);

/* `first_line` is the start of the source if lines are wanted, otherwise NULL. */
void node_maker_start_page(NodeMaker *maker, Builder *builder, Decoder decoder,
                           const char *first_line);

/* These two are for the latest start tag. */
Node *node_maker_element(NodeMaker *maker, Tag tag, Namespace space, const TagToken *token);
void node_maker_add_attributes(NodeMaker *maker, Node *element, const TagToken *token);

/* The result is padded, and lasts as long as the tree. */
Span node_maker_decode(NodeMaker *maker, Span source, StringKind kind);
