/* The content type that a static server gives a file, by the ending of its name. */
#pragma once

#include <stdbool.h>

const char *file_type_of(const char *name);
bool file_is_page(const char *name);
