/* Random pages for the differential test, from nearly tidy to hopeless. */
#pragma once

#include <glib.h>

/* Overwrites `page`. */
void html_soup(GRand *random, GString *page);
