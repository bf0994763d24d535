#include "format/browser/findings_table.h"

#include "format/audit/entries.h"
#include "format/browser/table.h"
#include "store/audit/linkers.h"

enum {
    MARKUP_COST = 20 /* of a cell or of a page in a list, beside its text */
};

typedef struct {
    bool has_targets;
    bool has_details;
    GHashTable *linkers;
    size_t room;
} Layout;

static json_t *spend(Layout *layout, const char *text)
{
    json_t *cell = table_text(span_of(text));
    layout->room -= MIN(layout->room, json_string_length(cell) + MARKUP_COST);
    return cell;
}

/* Lists the entry's pages up to the `most`th, or as far as there is room past the first few. */
static void extend_list(Layout *layout, json_t *list, const AuditEntry *entry, size_t most)
{
    json_t *urls = json_object_get(list, "urls");
    for (size_t i = json_array_size(urls);
         i < MIN(entry->pages, most) && (layout->room > 0 || i < TABLE_EXAMPLES); i++)
        json_array_append_new(urls, spend(layout, entry->findings[i].url));
}

static json_t *pages_cell(Layout *layout, const AuditEntry *entry)
{
    if (entry->pages == 1)
        return spend(layout, entry->findings->url);
    json_t *list = table_page_list(json_array(), entry->pages);
    extend_list(layout, list, entry, TABLE_EXAMPLES);
    return list;
}

static json_t *linkers_cell(Layout *layout, const char *url)
{
    const Linkers *linkers = g_hash_table_lookup(layout->linkers, url);
    if (!linkers)
        return json_null();
    json_t *urls = json_array();
    for (guint i = 0; i < linkers->pages->len; i++)
        json_array_append_new(urls, spend(layout, linkers->pages->pdata[i]));
    return table_page_list(urls, linkers->total);
}

static json_t *row_json(Layout *layout, const AuditEntry *entry)
{
    json_t *cells = json_pack("[o]", pages_cell(layout, entry));
    if (layout->has_targets)
        json_array_append_new(cells, spend(layout, entry->findings->target));
    if (layout->has_details)
        json_array_append_new(cells, spend(layout, entry->findings->detail));
    if (layout->linkers)
        json_array_append_new(cells, linkers_cell(layout, entry->findings->url));
    return cells;
}

static json_t *columns_json(const Layout *layout, const AuditRule *rule)
{
    json_t *columns = json_pack("[s]", rule->is_of_url ? "url" : "page");
    if (layout->has_targets)
        json_array_append_new(columns, json_string("target"));
    if (layout->has_details)
        json_array_append_new(columns, json_string("detail"));
    if (layout->linkers)
        json_array_append_new(columns, json_string("source"));
    return columns;
}

static Layout layout_of(const AuditCheck *check, GHashTable *linkers, size_t room)
{
    Layout layout = {.room = room};
    for (guint i = 0; i < check->findings->len; i++) {
        const AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        layout.has_targets |= finding->target != NULL;
        layout.has_details |= finding->detail != NULL;
        if (linkers && !layout.linkers && g_hash_table_contains(linkers, finding->url))
            layout.linkers = linkers;
    }
    return layout;
}

/* Every row gets its place before any list grows past its first few pages. Otherwise one fault of
 * a template, on 100,000 pages, would crowd out all other faults. */
json_t *findings_table(Db *db, const AuditCheck *check, GHashTable *linkers, size_t *room)
{
    Layout layout = layout_of(check, linkers, *room);
    g_autoptr(GArray) entries = audit_entries_grouped(check);
    json_t *rows = json_array();
    for (guint i = 0; i < entries->len && layout.room > 0; i++)
        json_array_append_new(rows, row_json(&layout, &g_array_index(entries, AuditEntry, i)));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const AuditEntry *entry = &g_array_index(entries, AuditEntry, i);
        if (entry->pages > 1)
            extend_list(&layout, json_array_get(json_array_get(rows, i), 0), entry, SIZE_MAX);
    }
    *room = layout.room;
    g_autofree char *rest = g_strdup_printf("audit --all --only %s", check->rule->name);
    return table_pack(columns_json(&layout, check->rule), rows, entries->len, db, rest);
}
