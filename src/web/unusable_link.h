/* What is wrong with a reference that url_parse() refused. */
#pragma once

#include "base/span.h"

/* The numbers are stored. */
typedef enum {
    HREF_HARMLESS,  /* of another scheme, such as mailto: or javascript: */
    HREF_MALFORMED, /* meant for the web, but no URL: "http://", "https://exa mple.org/" */
    HREF_LOCAL,     /* a file on its author's computer: "file:///home/a.png", "C:\a.png" */
} HrefFault;

HrefFault unusable_link_fault(Span href);
