#include "web/html/doctype.h"

#include <gumbo.h>

bool doctype_is_quirky(Span doctype)
{
    if (!doctype.data)
        return true;
    if (span_equal_nocase(doctype, SPAN("<!DOCTYPE html>")))
        return false;
    /* gumbo has the standard's long list of legacy doctypes. */
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0;
    GumboOutput *output = gumbo_parse_with_options(&options, doctype.data, doctype.length);
    const bool quirky = output->document->v.document.doc_type_quirks_mode == GUMBO_DOCTYPE_QUIRKS;
    gumbo_destroy_output(&options, output);
    return quirky;
}
