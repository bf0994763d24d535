#include "format/input/foreign.h"

#define WORKBOOK "a spreadsheet workbook; save its sheet as CSV"
#define PACKED(kind, command) kind "; unpack it, or pipe in '" command " FILE' and name the file -"

enum {
    ZIP_NAMES_WITHIN = 2048
};

static const struct {
    const char *magic;
    const char *description;
} kinds[] = {
    {"\xD0\xCF\x11\xE0", WORKBOOK},
    {"PK\3\4", PACKED("a zip archive", "unzip -p")},
    {"BZh9", PACKED("packed with bzip2", "bzcat")},
    {"\xFD\x37zX", PACKED("packed with xz", "xzcat")},
    {"\x28\xB5\x2F\xFD", PACKED("packed with zstd", "zstdcat")},
    {"{\\rt", "rich text; save it as plain text"},
    {"%PDF", "a PDF document, not plain text"},
    {"SQLite format 3", "a database, not plain text"},
};

static bool zip_names(Span start, const char *part)
{
    return span_has_prefix(start, SPAN("PK\3\4")) &&
           span_contains(span_slice(start, 0, MIN(start.length, ZIP_NAMES_WITHIN)), part);
}

const char *foreign_describe(Span start)
{
    if (zip_names(start, "word/") || zip_names(start, "opendocument.text"))
        return "a word processor's document; save it as plain text";
    if (zip_names(start, "[Content_Types].xml") || zip_names(start, "xl/") ||
        zip_names(start, "opendocument.spreadsheet"))
        return WORKBOOK;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (span_has_prefix(start, span_of(kinds[i].magic)))
            return kinds[i].description;
    return NULL;
}
