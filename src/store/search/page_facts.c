#include "store/search/page_facts.h"

/* To little-endian, or back. */
static void order_bytes(PageFactsRow *row)
{
    for (PageFacts *page = row->pages; page < row->pages + row->count; page++) {
        uint32_t numbers[sizeof *page / sizeof(uint32_t)];
        memcpy(numbers, page, sizeof numbers);
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            numbers[i] = GUINT32_TO_LE(numbers[i]);
        memcpy(page, numbers, sizeof numbers);
    }
}

void page_facts_add(PageFactsRow *row, const PageFacts *page)
{
    row->pages[row->count++] = *page;
    if (row->count == PAGE_FACTS_IN_A_ROW)
        page_facts_flush(row);
}

void page_facts_flush(PageFactsRow *row)
{
    if (row->count == 0)
        return;
    const UrlId last = row->pages[row->count - 1].id;
    order_bytes(row);
    const Span bytes = {(const char *)row->pages, row->count * sizeof *row->pages};
    db_run(row->db, "INSERT OR FAIL INTO search_page VALUES (?, ?)",
           DB_ARGS(DB_INT(last), DB_BLOB(bytes)));
    row->count = 0;
}

static void read_row(PageFactsRow *row, UrlId id)
{
    g_autoptr(DbRows) rows =
        db_query(row->db, "SELECT pages FROM search_page WHERE last >= ? ORDER BY last",
                 DB_ARGS(DB_INT(id)));
    row->next = row->count = 0;
    const void *blob = db_next(row->db, rows) ? sqlite3_column_blob(rows, 0) : NULL;
    if (!blob)
        return;
    const size_t length = MIN((size_t)sqlite3_column_bytes(rows, 0), sizeof row->pages);
    memcpy(row->pages, blob, length);
    row->count = length / sizeof *row->pages;
    order_bytes(row);
}

const PageFacts *page_facts_seek(PageFactsRow *row, UrlId id)
{
    if (row->count == 0 || row->pages[row->count - 1].id < id)
        read_row(row, id);
    while (row->next < row->count && row->pages[row->next].id < id)
        row->next++;
    return row->next < row->count ? &row->pages[row->next] : NULL;
}
