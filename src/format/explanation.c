#include "format/explanation.h"

#include "crawl/url_finder.h"
#include "store/tally.h"
#include "store/url_lookup.h"

static void find_end(Db *db, UrlTable *urls, Explanation *explanation)
{
    const RedirectEnd end = url_lookup_redirect_end(db, explanation->subject->row.id);
    g_autoptr(GString) key = g_string_new(NULL);
    if (end.hops == 0 || !urls_get(urls, end.id, &explanation->end.row, key))
        return;
    const bool is_sitemap = g_str_has_prefix(key->str, SITEMAP_KEY_PREFIX);
    explanation->end.url = g_strdup(key->str + (is_sitemap ? strlen(SITEMAP_KEY_PREFIX) : 0));
    explanation->end.hops = end.hops;
    explanation->end.is_loop = end.is_loop;
}

Explanation *explanation_new(Db *db, const char *text, uint32_t most_steps, GError **error)
{
    g_autoptr(GPtrArray) stored = setting_list_read(db);
    g_autoptr(Settings) settings = settings_new(stored, error);
    g_autoptr(UrlTable) urls = urls_open(db);
    UrlRow row;
    if (!settings || !url_finder_find(db, urls, settings, text, &row, error))
        return NULL;
    g_autoptr(Explanation) explanation = g_new0(Explanation, 1);
    explanation->path = explain_path(db, urls, row.id, most_steps, &explanation->earlier_steps);
    if (!db_check(db, error))
        return NULL;
    explanation->subject = explanation->path->pdata[explanation->path->len - 1];
    explanation->rule = explain_rule(db, settings, explanation->subject->url, &row);
    explanation->due = explain_revisit(db, &row);
    find_end(db, urls, explanation);
    return db_check(db, error) ? g_steal_pointer(&explanation) : NULL;
}

void explanation_free(Explanation *explanation)
{
    g_ptr_array_unref(explanation->path);
    g_free(explanation->rule);
    g_free(explanation->due);
    g_free(explanation->end.url);
    g_free(explanation);
}

char *explanation_state(const UrlRow *row)
{
    GString *text = g_string_new(tally_state_name(row->state));
    if (row->state == STATE_FETCHED)
        g_string_append_printf(text, ", status %d", row->status);
    if (row->reason)
        g_string_append_printf(text, ": %s (%s)", reason_name(row->reason),
                               reason_meaning(row->reason));
    return g_string_free(text, FALSE);
}

static json_t *text_json(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *outcome_json(const char *url, const UrlRow *row)
{
    return json_pack("{so ss so so}", "url", text_json(url), "state", tally_state_name(row->state),
                     "reason", text_json(reason_name(row->reason)), "status",
                     row->state == STATE_FETCHED ? json_integer(row->status) : json_null());
}

static json_t *end_json(const Explanation *explanation)
{
    if (!explanation->end.url)
        return json_null();
    json_t *end = outcome_json(explanation->end.url, &explanation->end.row);
    json_object_set_new(end, "hops", json_integer(explanation->end.hops));
    json_object_set_new(end, "is_loop", json_boolean(explanation->end.is_loop));
    return end;
}

json_t *explanation_json(const Explanation *explanation)
{
    json_t *urls = json_array();
    json_t *steps = json_array();
    for (guint i = 0; i < explanation->path->len; i++) {
        const PathStep *step = explanation->path->pdata[i];
        json_array_append_new(urls, text_json(step->url));
        json_array_append_new(steps, json_pack("{so ss so}", "url", text_json(step->url), "via",
                                               step->via, "anchor", text_json(step->anchor)));
    }
    const UrlRow *row = &explanation->subject->row;
    json_t *json = outcome_json(explanation->subject->url, row);
    json_object_update_new(
        json, json_pack("{so so so so so so}", "rule", text_json(explanation->rule), "due",
                        text_json(explanation->due), "depth",
                        row->depth == DEPTH_UNKNOWN ? json_null() : json_integer(row->depth),
                        "path", urls, "steps", steps, "ends_at", end_json(explanation)));
    return json;
}
