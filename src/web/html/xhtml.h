/* Lets the HTML parsers read XHTML. */
#pragma once

#include "base/span.h"

/* Appends `source`, which is padded (see bytes.h), with what HTML would misread spelled out:
 * <script/> becomes <script></script>, and a CDATA section becomes escaped text. */
void xhtml_to_html(Span source, GString *html);
