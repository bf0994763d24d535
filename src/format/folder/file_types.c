#include "format/folder/file_types.h"

#include "base/span.h"

/* The system's own table is not used, so that a check gives the same result on every machine. */
static const struct {
    const char *ending;
    const char *type;
} types[] = {
    {".html", "text/html"},
    {".htm", "text/html"},
    {".xhtml", "application/xhtml+xml"},
    {".css", "text/css"},
    {".js", "text/javascript"},
    {".mjs", "text/javascript"},
    {".json", "application/json"},
    {".webmanifest", "application/manifest+json"},
    {".xml", "application/xml"},
    {".rss", "application/rss+xml"},
    {".atom", "application/atom+xml"},
    {".txt", "text/plain"},
    {".pdf", "application/pdf"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".gif", "image/gif"},
    {".webp", "image/webp"},
    {".avif", "image/avif"},
    {".ico", "image/x-icon"},
    {".woff", "font/woff"},
    {".woff2", "font/woff2"},
};

const char *file_type_of(const char *name)
{
    const Span ending = span_of(strrchr(name, '.'));
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (span_equal_nocase(ending, span_of(types[i].ending)))
            return types[i].type;
    return "application/octet-stream";
}

bool file_is_page(const char *name)
{
    return strstr(file_type_of(name), "html") != NULL;
}
