/* What a node hears from Redis. The input is a line with a reply in JSON, then a batch of notes.
 */
#include "fuzz.h"

#include "crawl/cluster/node.h"
#include "crawl/features.h"

#define NOW DAYS(20000)

typedef struct {
    Db *db;
    Settings *settings;
    GPtrArray *seeds;
    CookieJar *cookies;
} Setup;

/* A failed database stays so, and a new one costs ten times the rest of an input. So the linker
 * sends the node's refusal of a note here. */
static bool has_refused;
void note_refusal(Db *db, const char *message) __asm__("__wrap_db_fail");

void note_refusal(G_GNUC_UNUSED Db *db, G_GNUC_UNUSED const char *message)
{
    has_refused = true;
}

/* Each input's transaction is rolled back. */
static Features start_node(void)
{
    static Setup kept;
    if (kept.db) {
        db_script(kept.db, "ROLLBACK");
    } else {
        g_autoptr(GPtrArray) list = setting_list_new();
        setting_list_add(list, "cluster", "redis://127.0.0.1/");
        kept = (Setup){db_open(":memory:", DB_CREATE, NULL), settings_new(list, NULL),
                       g_ptr_array_new(), cookie_jar_new()};
    }
    const CrawlSetup setup = {.db = kept.db,
                              .settings = kept.settings,
                              .typed_seeds = kept.seeds,
                              .cookies = kept.cookies};
    const Features features = features_start_crawl(&(FeatureSetup){.core = setup}, NOW);
    g_assert_true(db_check(kept.db, NULL));
    return features;
}

static char *describe_urls(Crawl *crawl)
{
    GString *facts = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    urls_flush(crawl->urls);
    for (UrlId id = 1; id <= urls_last_id(crawl->urls); id++) {
        UrlRow row;
        if (!urls_get(crawl->urls, id, &row, text))
            continue;
        fuzz_assert_canonical(span_of_string(text));
        g_string_append_printf(facts, "%s %u %u\n", text->str, row.depth, row.flags & SHARED_FLAGS);
    }
    return g_string_free(facts, FALSE);
}

/* A note may name a URL that only a later one brings, so it is the third hearing that must change
 * nothing. */
static void check_repeats(ClusterNode *node, Span notes)
{
    Crawl *crawl = node->crawl;
    inbox_read(node, notes);
    g_autofree char *before = describe_urls(crawl);
    inbox_read(node, notes);
    g_autofree char *after = describe_urls(crawl);
    g_assert_cmpstr(before, ==, after);
}

/* Whatever it has heard, a node says only what the others can read. */
static void check_answer(ClusterNode *node)
{
    Crawl *crawl = node->crawl;
    crawl_work(crawl, NOW);
    crawl_next(crawl, NOW);
    g_autoptr(GString) notes = g_string_new(NULL);
    for (unsigned log = 0; log < LOGS; log++) {
        g_string_append(notes, node->logs[log].news->str);
        g_string_append(notes, node->logs[log].outcomes->str);
    }
    has_refused = false;
    inbox_read(node, span_of_string(notes));
    g_assert_false(has_refused);
    g_auto(ClusterReport) report = cluster_report(node, NOW, false);
    g_assert_true(json_is_object(report.fields));
    g_autoptr(GError) error = NULL;
    db_check(crawl->db, &error);
    g_assert_no_error(error);
}

void fuzz_one(Span input)
{
    const Span line = fuzz_take_line(&input);
    json_auto_t *reply = json_loadb(line.data, line.length, 0, NULL);
    if (!reply)
        reply = json_pack("{sssi}", "marks", "1111111111111111122", "lease", 10000);
    const Features features = start_node();
    ClusterNode *node = features.node;
    cluster_joined(node, NOW, reply);
    cluster_take_reply(node, NOW, reply, &input, 1);
    inbox_read(node, input);
    check_repeats(node, input);
    check_answer(node);
    crawl_free(features.crawl);
}
