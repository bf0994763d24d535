#include "format/audit/worst_pages.h"

#include "format/audit/entries.h"

static void add_page_faults(GHashTable *pages, const AuditCheck *check)
{
    g_autoptr(GArray) entries = audit_entries(check, true);
    for (guint i = 0; i < entries->len; i++) {
        const AuditEntry *entry = &g_array_index(entries, AuditEntry, i);
        if (entry->pages > 1)
            continue;
        PageFaults *page = g_hash_table_lookup(pages, entry->findings->url);
        if (!page) {
            page = g_memdup2(&(PageFaults){.finding = entry->findings}, sizeof *page);
            g_hash_table_insert(pages, (gpointer)entry->findings->url, page);
        }
        page->faults[check->rule->severity]++;
    }
}

static int worst_first(gconstpointer first, gconstpointer second)
{
    const PageFaults *a = first;
    const PageFaults *b = second;
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        if (a->faults[severity] != b->faults[severity])
            return a->faults[severity] > b->faults[severity] ? -1 : 1;
    return strcmp(a->finding->url, b->finding->url);
}

GArray *audit_worst_pages(const Audit *audit, size_t least)
{
    g_autoptr(GHashTable) pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < audit->check_count; i++)
        if (audit->checks[i].rule->severity != SEVERITY_NOTE && !audit->checks[i].rule->is_of_url)
            add_page_faults(pages, &audit->checks[i]);
    GArray *worst = g_array_new(FALSE, FALSE, sizeof(PageFaults));
    GHashTableIter each;
    g_hash_table_iter_init(&each, pages);
    for (gpointer value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        const PageFaults *page = value;
        if (page->faults[SEVERITY_ERROR] + page->faults[SEVERITY_WARNING] >= least)
            g_array_append_val(worst, *page);
    }
    g_array_sort(worst, worst_first);
    return worst;
}
