#include "run/cluster/shared_settings.h"

#include "base/hash.h"
#include "store/inputs.h"
#include "web/url.h"

#include <inttypes.h>

#define PROTOCOL "1"

/* These may differ between nodes, because they concern the machine and not the crawl. */
static const char *const own_settings[] = {
    "cluster", "connections", "max-time", "dns-server",   "cacert", "proxy", "parser",
    "warc",    "warc-size",   "budget",   "max-interval", "stream", NULL,
};

/* A repeatable option's values are joined. */
static void add_setting(json_t *shared, const Setting *setting)
{
    g_autofree char *name = g_strconcat("--", setting->name, NULL);
    const char *shown = setting_shown_value(setting);
    g_autofree char *value = g_strescape(*shown ? shown : "given", "\\\"");
    const char *earlier = json_string_value(json_object_get(shared, name));
    if (!earlier)
        json_object_set_new(shared, name, json_string(value));
    else if (!g_str_equal(earlier, value))
        json_object_set_new(shared, name, json_sprintf("%s %s", earlier, value));
}

static void add_seed(const char *url, G_GNUC_UNUSED bool bare, G_GNUC_UNUSED const char *addresses,
                     void *urls)
{
    g_hash_table_add(urls, g_strdup(url));
}

/* Seeds typed on the command line may be at private addresses and are sent passwords. Any node may
 * come to own their hosts, so all nodes must have the same ones. */
static void add_seeds(json_t *shared, const GPtrArray *typed_seeds, Db *db)
{
    g_autoptr(GHashTable) urls = g_hash_table_new_full(hash_string, g_str_equal, g_free, NULL);
    if (db)
        inputs_each_typed_seed(db, add_seed, urls);
    for (guint i = 0; i < typed_seeds->len; i++)
        add_seed(((const TypedUrl *)typed_seeds->pdata[i])->url, false, NULL, urls);

    uint32_t digest = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, urls);
    for (gpointer url; g_hash_table_iter_next(&each, &url, NULL);)
        digest ^= (uint32_t)hash_fingerprint(span_of(url));
    if (g_hash_table_size(urls) > 0)
        json_object_set_new(
            shared, "the set of typed seeds",
            json_sprintf("%u with checksum %08" PRIx32, g_hash_table_size(urls), digest));
}

json_t *shared_settings_of(const Settings *settings, const GPtrArray *typed_seeds, Db *db)
{
    json_t *shared = json_pack("{ss}", "protocol", PROTOCOL);
    for (guint i = 0; i < settings->list->len; i++) {
        const Setting *setting = settings->list->pdata[i];
        if (!g_strv_contains(own_settings, setting->name))
            add_setting(shared, setting);
    }
    add_seeds(shared, typed_seeds, db);
    return shared;
}
