#include "format/export/links_table.h"

#include "format/export/spill_file.h"
#include "store/views/link_rows.h"

enum {
    COLUMN_SOURCE,
    COLUMN_TARGET,
    COLUMN_ORDINAL,
    COLUMN_KIND,
    COLUMN_ANCHOR,
    COLUMN_REL,
    COLUMN_NOFOLLOW,
    COLUMN_REGION,
    COLUMN_BY_SCRIPT
};

static const char *const columns[] = {"source", "target",   "ordinal", "kind",      "anchor",
                                      "rel",    "nofollow", "region",  "by_script", NULL};

struct LinksTable {
    Db *db;
    RowWriter *rows;
    SpillFile *targets;
    SpillFile *anchors;
    DbRows *pages;

    /* The page that is being written. */
    GString *source;
    GArray *links;
    guint written;
};

static void spill_targets(LinksTable *table)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    g_autoptr(DbRows) urls = link_rows_urls(table->db);
    while (db_next(table->db, urls)) {
        rows_encode(table->rows, COLUMN_TARGET, DB_SPAN(db_text(urls, 1)),
                    g_string_truncate(cell, 0));
        spill_file_put(table->targets, db_int(urls, 0), span_of_string(cell));
    }
}

static void spill_anchors(LinksTable *table)
{
    g_autoptr(GString) cells = g_string_new(NULL);
    g_autoptr(DbRows) anchors = link_rows_anchors(table->db);
    while (db_next(table->db, anchors)) {
        g_string_truncate(cells, 0);
        rows_encode(table->rows, COLUMN_ANCHOR, DB_SPAN(db_text(anchors, 1)), cells);
        rows_encode(table->rows, COLUMN_REL, DB_SPAN(db_text(anchors, 2)), cells);
        spill_file_put(table->anchors, db_int(anchors, 0), span_of_string(cells));
    }
}

LinksTable *links_table_open(Db *db, const RowSyntax *syntax, Output *output)
{
    LinksTable *table = g_new(LinksTable, 1);
    *table = (LinksTable){
        .db = db,
        .rows = rows_start(output, syntax, columns),
        .targets = spill_file_new(db),
        .anchors = spill_file_new(db),
        .pages = link_rows_pages(db),
        .source = g_string_new(NULL),
        .links = g_array_new(FALSE, FALSE, sizeof(StoredLink)),
    };
    spill_targets(table);
    spill_anchors(table);
    return table;
}

void links_table_free(LinksTable *table)
{
    rows_free(table->rows);
    spill_file_free(table->targets);
    spill_file_free(table->anchors);
    db_rows_end(table->pages);
    g_string_free(table->source, TRUE);
    g_array_unref(table->links);
    g_free(table);
}

static const StoredLink *next_link(LinksTable *table)
{
    while (table->written == table->links->len) {
        if (!db_next(table->db, table->pages))
            return NULL;
        rows_encode(table->rows, COLUMN_SOURCE, DB_SPAN(db_text(table->pages, 0)),
                    g_string_truncate(table->source, 0));
        link_list_unpack(db_int(table->pages, 1), db_text(table->pages, 2), table->links);
        table->written = 0;
    }
    return &g_array_index(table->links, StoredLink, table->written++);
}

static void write_anchor(LinksTable *table, AnchorId id)
{
    const Span cells = spill_file_get(table->anchors, id);
    if (cells.data) {
        rows_encoded(table->rows, cells, 2);
    } else {
        rows_cell(table->rows, DB_TEXT(""));
        rows_cell(table->rows, DB_TEXT(""));
    }
}

static bool is_by_script(const LinksTable *table)
{
    const Span marks = db_text(table->pages, 3);
    return table->written <= marks.length && marks.data[table->written - 1] == '1';
}

bool links_table_write_row(LinksTable *table)
{
    for (const StoredLink *link; (link = next_link(table));) {
        const Span target = spill_file_get(table->targets, link->target);
        if (!target.data)
            continue; /* as the view's join does */
        rows_encoded(table->rows, span_of_string(table->source), 1);
        rows_encoded(table->rows, target, 1);
        rows_cell(table->rows, DB_INT(table->written));
        rows_cell(table->rows, DB_TEXT(link_kind_name(link->kind)));
        write_anchor(table, link->anchor_id);
        rows_cell(table->rows, DB_INT(link->nofollow));
        rows_cell(table->rows, DB_TEXT(link_region_name(link->region)));
        rows_cell(table->rows, DB_INT(is_by_script(table)));
        return true;
    }
    return false;
}
