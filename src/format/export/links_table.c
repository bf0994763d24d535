#include "format/export/links_table.h"

#include "format/export/memo.h"
#include "store/link_rows.h"

enum {
    COLUMN_SOURCE,
    COLUMN_TARGET,
    COLUMN_ORDINAL,
    COLUMN_KIND,
    COLUMN_ANCHOR,
    COLUMN_REL,
    COLUMN_NOFOLLOW,
    COLUMN_REGION
};

static const char *const columns[] = {"source", "target",   "ordinal", "kind", "anchor",
                                      "rel",    "nofollow", "region",  NULL};

struct LinksTable {
    LinkRows *store;
    RowWriter *rows;
    Memo *targets;
    Memo *kinds;
    Memo *labels;
    Memo *regions;

    /* The page that is being written. */
    GString *source;
    GArray *links;
    guint written;
};

/* Appends nothing for a URL that does not exist, whose links the view leaves out too. */
static void encode_target(void *context, uint32_t id, GString *out)
{
    const LinksTable *table = context;
    const Span url = link_rows_url(table->store, id);
    if (url.data)
        rows_encode(table->rows, COLUMN_TARGET, DB_SPAN(url), out);
}

static void encode_kind(void *context, uint32_t kind, GString *out)
{
    const LinksTable *table = context;
    rows_encode(table->rows, COLUMN_KIND, DB_TEXT(link_kind_name((LinkKind)kind)), out);
}

static void encode_label(void *context, uint32_t id, GString *out)
{
    const LinksTable *table = context;
    const LinkLabel label = link_rows_label(table->store, id);
    rows_encode(table->rows, COLUMN_ANCHOR, DB_SPAN(label.anchor), out);
    rows_encode(table->rows, COLUMN_REL, DB_SPAN(label.rel), out);
}

static void encode_region(void *context, uint32_t region, GString *out)
{
    const LinksTable *table = context;
    rows_encode(table->rows, COLUMN_REGION, DB_TEXT(link_region_name((Region)region)), out);
}

LinksTable *links_table_open(Db *db, const RowSyntax *syntax, Output *output)
{
    LinksTable *table = g_new(LinksTable, 1);
    *table = (LinksTable){
        .store = link_rows_open(db),
        .rows = rows_start(output, syntax, columns),
        .targets = memo_new(encode_target, table),
        .kinds = memo_new(encode_kind, table),
        .labels = memo_new(encode_label, table),
        .regions = memo_new(encode_region, table),
        .source = g_string_new(NULL),
        .links = g_array_new(FALSE, FALSE, sizeof(StoredLink)),
    };
    return table;
}

void links_table_free(LinksTable *table)
{
    link_rows_free(table->store);
    rows_free(table->rows);
    memo_free(table->targets);
    memo_free(table->kinds);
    memo_free(table->labels);
    memo_free(table->regions);
    g_string_free(table->source, TRUE);
    g_array_unref(table->links);
    g_free(table);
}

static const StoredLink *next_link(LinksTable *table)
{
    while (table->written == table->links->len) {
        Span source;
        if (!link_rows_next_page(table->store, &source, table->links))
            return NULL;
        rows_encode(table->rows, COLUMN_SOURCE, DB_SPAN(source),
                    g_string_truncate(table->source, 0));
        table->written = 0;
    }
    return &g_array_index(table->links, StoredLink, table->written++);
}

bool links_table_write_row(LinksTable *table)
{
    for (const StoredLink *link; (link = next_link(table));) {
        const Span target = memo_get(table->targets, link->target);
        if (target.length == 0)
            continue;
        rows_encoded(table->rows, span_of_string(table->source), 1);
        rows_encoded(table->rows, target, 1);
        rows_cell(table->rows, DB_INT(table->written));
        rows_encoded(table->rows, memo_get(table->kinds, link->kind), 1);
        rows_encoded(table->rows, memo_get(table->labels, link->label), 2);
        rows_cell(table->rows, DB_INT(link->nofollow));
        rows_encoded(table->rows, memo_get(table->regions, link->region), 1);
        return true;
    }
    return false;
}
