#include "format/export/format.h"

const ExportFormat *const export_formats[] = {
    &export_csv,     &export_tsv,      &export_jsonl, &export_gexf,  &export_graphml,
    &export_dot,     &export_snap,     &export_mtx,   &export_neo4j, &export_commoncrawl,
    &export_sitemap, &export_markdown, &export_wacz,  NULL,
};

/* The parts of "out/graph" ".csv" ".gz"; the last two may be empty. */
typedef struct {
    Span stem;
    Span extension;
    const char *compression;
} PathParts;

static PathParts split_path(const char *path)
{
    const char *end = output_is_gzip_name(path) ? strrchr(path, '.') : strchr(path, '\0');
    const char *dot = memrchr(path, '.', (size_t)(end - path));
    if (!dot || strchr(dot, '/'))
        dot = end;
    return (PathParts){{path, (size_t)(dot - path)}, {dot, (size_t)(end - dot)}, end};
}

const ExportFormat *export_format_of(const char *path)
{
    const Span extension = split_path(path ? path : "").extension;
    for (const ExportFormat *const *format = export_formats; *format; format++)
        for (const char *const *known = (*format)->extensions; *known; known++)
            if (span_equal_nocase(extension, span_of(*known)))
                return *format;
    return &export_csv;
}

const char *export_foreign_extension(const char *path)
{
    static const char *const foreign[] = {
        ".xlsx", ".xls", ".ods", ".numbers", ".parquet", ".feather", ".gml", ".gephi", ".html",
        ".pdf",  ".png", ".svg", ".zip",     ".7z",      ".bz2",     ".xz",  ".zst"};
    const Span extension = split_path(path ? path : "").extension;
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        if (span_equal_nocase(extension, span_of(foreign[i])))
            return foreign[i];
    return NULL;
}

char *export_path_beside(const char *path, const char *ending)
{
    const PathParts parts = split_path(path);
    return g_strdup_printf("%.*s%s%s", SPAN_ARGS(parts.stem), ending, parts.compression);
}
