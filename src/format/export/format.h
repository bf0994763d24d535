/* The formats of `export`. Each is one file of this folder and one row of the table in format.c. */
#pragma once

#include "format/export/walk.h"
#include "format/rows.h"

typedef enum {
    NODE_FILE_NEVER,    /* the nodes are in the one file */
    NODE_FILE_IF_NAMED, /* the edges name their nodes */
    NODE_FILE_BESIDE,   /* written whenever there is a place for it */
    NODE_FILE_REQUIRED,
} NodeFileRule;

typedef struct ExportFormat ExportFormat;

struct ExportFormat {
    const char *name;
    const char *extensions[4]; /* that choose it; the list ends in NULL */

    /* Absent from the sitemap, Markdown and WACZ, which have their own entry points. */
    void (*write_graph)(const ExportFormat *format, GraphWalk *walk, Output *output);
    const RowSyntax *rows; /* if it can hold any table */
    bool reversed_hosts;   /* it is a format of hosts or domains, with their names reversed */

    NodeFileRule node_file;
    const char *node_extension; /* of a node file that is put beside the edges */
    void (*write_nodes)(const ExportFormat *format, GraphWalk *walk, Output *output);
};

extern const ExportFormat export_csv, export_tsv, export_jsonl, export_gexf, export_graphml,
    export_dot, export_snap, export_mtx, export_neo4j, export_commoncrawl, export_sitemap,
    export_markdown, export_wacz;

/* The choices of --format, in the order of export_formats. */
#define EXPORT_FORMAT_NAMES                                                                        \
    "csv|tsv|jsonl|gexf|graphml|dot|snap|mtx|neo4j|commoncrawl|sitemap|markdown|wacz"

/* Ends in NULL. */
extern const ExportFormat *const export_formats[];

/* By the extension of `path`, before any ".gz". CSV if that says nothing, or `path` is NULL. */
const ExportFormat *export_format_of(const char *path);

/* The extension of `path`, if it is well known for a format that we do not write; or else NULL. */
const char *export_foreign_extension(const char *path);

/* `path` with `ending` in place of its extension. A ".gz" stays at the end. */
char *export_path_beside(const char *path, const char *ending);
