/* A pre element as a fenced code block. */
#pragma once

#include "web/content/layout.h"

/* Appends to the strings, which must be empty, unless it holds only white space. */
void code_block_write(const Node *pre, const uint8_t *marks, GString *markdown, GString *text);
