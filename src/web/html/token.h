/* Finds where the tokens of HTML end, exactly as the standard's tokenizer does. The source is in an
 * encoding that keeps ASCII, and is padded (see bytes.h). */
#pragma once

#include "web/html/attributes.h"
#include "web/html/document.h"

typedef struct {
    Span name;
    Attributes attributes; /* undecoded */
    bool self_closing;
} TagToken;

/* Reads the tag whose name starts at `name`, and returns what follows its '>'. NULL if the source
 * ends first. */
const char *token_read_tag(const char *name, const char *end, TagToken *token);

/* The two halves of token_read_tag(). */
Span token_read_name(const char *start, const char *end);
const char *token_read_attributes(const char *at, const char *end, TagToken *token);

typedef struct {
    NodeAttribute *items; /* undecoded */
    size_t count;
    size_t capacity;
} AttributeList;

/* As token_read_attributes(), but overwrites `all` with every attribute, and gives `token` none. */
const char *token_list_attributes(const char *at, const char *end, TagToken *token,
                                  AttributeList *all);

/* What follows the comment, doctype or other "<!", "<?" or "</" that is no tag, at `start`. */
const char *token_skip_comment(const char *start, const char *end);

/* The '<' of the end tag of the raw text element `name` whose content starts at `at`, or `end`. */
const char *token_find_raw_end(const char *at, const char *end, Tag tag, Span name);
