/* Results as JSON, on stdout. */
#pragma once

#include <jansson.h>

/* Prints the value on one line, and releases it. */
void json_print_line(json_t *value);

/* A string even if `text` is not valid UTF-8; null for NULL. */
json_t *json_text(const char *text);
