#include "store/audit/baseline.h"

struct Baseline {
    GArray *keys; /* of uint64_t, sorted */
};

static int compare_keys(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void add_findings(GArray *keys, const AuditCheck *check, const UrlMap *map)
{
    for (guint i = 0; i < check->findings->len; i++) {
        const AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        g_autofree char *url = url_map_apply(map, finding->url);
        g_autofree char *target = finding->target ? url_map_apply(map, finding->target) : NULL;
        const uint64_t key = audit_finding_key(check->rule, url ? url : finding->url,
                                               target ? target : finding->target);
        g_array_append_val(keys, key);
    }
}

Baseline *baseline_new(const Audit *earlier, const UrlMap *map)
{
    Baseline *baseline = g_new(Baseline, 1);
    baseline->keys = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (size_t i = 0; i < earlier->check_count; i++)
        add_findings(baseline->keys, &earlier->checks[i], map);
    g_array_sort(baseline->keys, compare_keys);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    g_array_unref(baseline->keys);
    g_free(baseline);
}

bool baseline_has(const AuditRule *rule, const AuditFinding *finding, void *baseline)
{
    const uint64_t key = audit_finding_key(rule, finding->url, finding->target);
    return g_array_binary_search(((Baseline *)baseline)->keys, &key, compare_keys, NULL);
}
