#include "format/audit/entries.h"

#include "base/units.h"

/* Of "https://example.org/a", that is "https://example.org/". */
static Span origin_of(const char *url)
{
    const char *host = strstr(url, "//");
    const char *path = host ? strchr(host + 2, '/') : NULL;
    return (Span){url, path ? (size_t)(path + 1 - url) : 0};
}

/* Findings are sorted, so those that differ only in their page are neighbours. Two hosts do not
 * share a template, so their findings are never alike. */
static guint count_alike(const GArray *findings, guint start)
{
    const AuditFinding *first = &g_array_index(findings, AuditFinding, start);
    const Span origin = origin_of(first->url);
    guint count = 1;
    while (start + count < findings->len && first[count].target == first->target &&
           first[count].detail == first->detail &&
           strncmp(first[count].url, origin.data, origin.length) == 0)
        count++;
    return count;
}

static void count_faults_of_pages(GArray *entries)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    AuditEntry *all = (AuditEntry *)(void *)entries->data;
    for (guint i = 0; i < entries->len; i++) {
        gpointer url = (gpointer)all[i].findings->url;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, url));
        g_hash_table_insert(counts, url, GUINT_TO_POINTER(count + (all[i].pages == 1)));
    }
    for (guint i = 0; i < entries->len; i++)
        if (all[i].pages == 1)
            all[i].faults_of_page =
                GPOINTER_TO_UINT(g_hash_table_lookup(counts, all[i].findings->url));
}

static int most_important_first(gconstpointer first, gconstpointer second)
{
    const AuditEntry *a = first;
    const AuditEntry *b = second;
    if (a->pages != b->pages)
        return a->pages > b->pages ? -1 : 1;
    if (a->faults_of_page != b->faults_of_page)
        return a->faults_of_page > b->faults_of_page ? -1 : 1;
    return strcmp(a->findings->url, b->findings->url);
}

typedef enum {
    FOLD_NOTHING,
    FOLD_TEMPLATES,
    FOLD_PAIRS
} Folding;

static guint fewest_to_fold(const AuditRule *rule, const AuditFinding *finding, Folding folding)
{
    if (folding == FOLD_NOTHING || rule->is_of_url)
        return G_MAXUINT;
    if (folding == FOLD_PAIRS && (finding->target || finding->detail))
        return 2;
    return finding->target ? FOLD_WITH_TARGET : FOLD_WITHOUT_TARGET;
}

static GArray *make_entries(const AuditCheck *check, Folding folding)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(AuditEntry));
    for (guint start = 0, alike = 0; start < check->findings->len; start += alike) {
        const AuditFinding *first = &g_array_index(check->findings, AuditFinding, start);
        alike = count_alike(check->findings, start);
        const guint step = alike >= fewest_to_fold(check->rule, first, folding) ? alike : 1;
        for (guint i = 0; i < alike; i += step)
            g_array_append_val(entries, ((AuditEntry){.findings = first + i, .pages = step}));
    }
    count_faults_of_pages(entries);
    g_array_sort(entries, most_important_first); /* which is stable */
    return entries;
}

GArray *audit_entries(const AuditCheck *check, bool folds)
{
    return make_entries(check, folds ? FOLD_TEMPLATES : FOLD_NOTHING);
}

GArray *audit_entries_grouped(const AuditCheck *check)
{
    return make_entries(check, FOLD_PAIRS);
}

char *audit_entry_message(const AuditRule *rule, const AuditEntry *entry)
{
    const AuditFinding *finding = entry->findings;
    const bool names_page = !finding->target || rule->is_of_url;
    GString *message = g_string_new(rule->title);
    g_string_append_printf(message, ": %s", names_page ? finding->url : finding->target);
    if (names_page && finding->target)
        g_string_append_printf(message, " -> %s", finding->target);
    if (finding->detail)
        g_string_append_printf(message, " (%s)", finding->detail);
    if (!names_page)
        g_string_append_printf(message, " on %s", finding->url);
    if (entry->pages > 1)
        g_string_append_printf(message, " and others, %s pages in all",
                               units_count(entry->pages).text);
    return g_string_free(message, FALSE);
}
