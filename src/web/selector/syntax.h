/* A parsed selector, in the terms of CSS Selectors Level 4. Private to this folder. */
#pragma once

#include "web/selector/selector.h"

typedef enum {
    SIMPLE_TYPE,
    SIMPLE_ID,
    SIMPLE_CLASS,
    SIMPLE_ATTRIBUTE,
    SIMPLE_ROOT,
    SIMPLE_EMPTY,
    SIMPLE_NTH,
    SIMPLE_IS,
    SIMPLE_NOT,
    SIMPLE_HAS,
} SimpleKind;

/* The places step * n + offset among siblings, counted from 1, for every n from 0. */
typedef struct {
    int64_t step;
    int64_t offset;
    bool from_end;
    bool of_type;
} Nth;

typedef struct {
    SimpleKind kind;
    GString *name;   /* of a type or an attribute, in lower case */
    GString *value;  /* of an id, a class or an attribute */
    char comparison; /* of an attribute: the character before its '=', or '=', or 0 for no value */
    char case_flag;  /* of an attribute: 'i', 's' or 0 */
    Nth nth;
    Selector *argument; /* what stands in the parentheses; for SIMPLE_NTH, after "of" */
} Simple;

/* Simple selectors that one element must all match, as in "a.next[href]". */
typedef struct {
    char combinator; /* that stands before it: ' ', '>', '+' or '~' */
    GArray *simples;
} Compound;

struct Selector {
    GPtrArray *alternatives; /* each a GArray of Compound, from left to right */
};
