/* A named value to take from each page, as --extract gives it: NAME=SELECTOR[@ATTRIBUTE]. */
#pragma once

#include "web/selector/selector.h"

#define EXTRACT_MAX_FIELDS 100
#define EXTRACT_MAX_NAME 64

typedef struct {
    char *definition; /* as it was given */
    char *name;
    Selector *selector;
    char *attribute; /* in lower case; NULL for the text */
} ExtractField;

/* The error is a usage error. */
ExtractField *extract_field_parse(const char *definition, GError **error);
void extract_field_free(ExtractField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExtractField, extract_field_free)

/* The field's value in an element that matches; absent if it lacks the attribute. The value may
 * point into `buffer`. Adds to `*work` the nodes and bytes that were read. */
Span extract_field_value(const ExtractField *field, const Node *match, GString *buffer,
                         size_t *work);
