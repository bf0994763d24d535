/* Makes well-formed what generators of sitemaps and feeds commonly get wrong. */
#pragma once

#include "base/span.h"

typedef struct {
    Span closer; /* what ends the CDATA section or comment we are in; absent outside them */
} XmlRepair;

/* Appends `text` (UTF-8) with control characters as spaces, and with every '&' escaped that does
 * not begin a reference which XML itself defines. So no declared entity is ever referred to. The
 * pieces of a document should end after a '>' or a line break, which splits no marker. */
void xml_repair(XmlRepair *repair, Span text, GString *out);
