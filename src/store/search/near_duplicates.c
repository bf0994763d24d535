#include "store/search/near_duplicates.h"

#include "base/log.h"
#include "web/text/near_hashes.h"
#include "web/text/simhash.h"

typedef struct {
    Db *db;
    Simhasher *hasher;
    GArray *ids;    /* of the pages that have a hash, by host and then by URL */
    GArray *hashes; /* of each */
} Hashing;

static DbRows *query_text(Db *db, UrlId id)
{
    return db_query(db, "SELECT text FROM page_text WHERE id = ?", DB_ARGS(DB_INT(id)));
}

/* The sample is spread evenly over the URLs, and so over the site's sections. */
static void learn_boilerplate(const Hashing *hashing, const GArray *pages)
{
    simhasher_start_site(hashing->hasher);
    const size_t size = MIN(pages->len, SIMHASH_SAMPLE_PAGES);
    for (size_t i = 0; i < size && size >= SIMHASH_LEAST_SAMPLE; i++) {
        g_autoptr(DbRows) rows =
            query_text(hashing->db, g_array_index(pages, UrlId, i * pages->len / size));
        if (db_next(hashing->db, rows))
            simhasher_learn(hashing->hasher, db_text(rows, 0));
    }
}

static void hash_site(const Hashing *hashing, const GArray *pages)
{
    learn_boilerplate(hashing, pages);
    for (guint i = 0; i < pages->len; i++) {
        log_count_now(hashing->ids->len, 0);
        const UrlId id = g_array_index(pages, UrlId, i);
        g_autoptr(DbRows) rows = query_text(hashing->db, id);
        uint64_t hash = 0;
        if (db_next(hashing->db, rows) &&
            simhasher_hash(hashing->hasher, db_text(rows, 0), &hash)) {
            g_array_append_val(hashing->ids, id);
            g_array_append_val(hashing->hashes, hash);
        }
    }
}

static void hash_pages(const Hashing *hashing)
{
    g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(UrlId));
    g_autoptr(DbRows) rows =
        db_query(hashing->db,
                 "SELECT id, host FROM searchable s WHERE id IN (SELECT id FROM page_text)"
                 " ORDER BY (SELECT name FROM host WHERE id = s.host), url",
                 DB_NO_ARGS);
    for (int64_t host = 0; db_next(hashing->db, rows); host = db_int(rows, 1)) {
        if (db_int(rows, 1) != host) {
            hash_site(hashing, pages);
            g_array_set_size(pages, 0);
        }
        g_array_append_val(pages, (UrlId){(UrlId)db_int(rows, 0)});
    }
    hash_site(hashing, pages);
}

static int larger_first(gconstpointer first, gconstpointer second)
{
    const GArray *a = *(const GArray *const *)first;
    const GArray *b = *(const GArray *const *)second;
    return (a->len < b->len) - (a->len > b->len);
}

static void collect_clusters(const GArray *ids, const uint32_t *leaders, GPtrArray *clusters)
{
    g_autofree GArray **led_by = g_new0(GArray *, ids->len);
    for (guint i = 0; i < ids->len; i++) {
        const uint32_t leader = leaders[i];
        if (leader == i)
            continue;
        if (!led_by[leader]) {
            led_by[leader] = g_array_new(FALSE, FALSE, sizeof(UrlId));
            g_array_append_val(led_by[leader], g_array_index(ids, UrlId, leader));
            g_ptr_array_add(clusters, led_by[leader]);
        }
        g_array_append_val(led_by[leader], g_array_index(ids, UrlId, i));
    }
    g_ptr_array_sort(clusters, larger_first);
}

static void free_cluster(gpointer cluster)
{
    g_array_unref(cluster);
}

NearDuplicates near_duplicates_find(Db *db)
{
    g_autoptr(Simhasher) hasher = simhasher_new();
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    log_step("comparing texts");
    hash_pages(&(Hashing){db, hasher, ids, hashes});

    const NearDuplicates found = {
        g_ptr_array_new_with_free_func(free_cluster), ids->len,
        db_scalar(db, "SELECT EXISTS (SELECT 1 FROM page_text)", DB_NO_ARGS)};
    g_autofree uint32_t *leaders =
        near_hashes_group((const uint64_t *)(void *)hashes->data, ids->len);
    collect_clusters(ids, leaders, found.clusters);
    return found;
}

void near_duplicates_clear(NearDuplicates *found)
{
    g_clear_pointer(&found->clusters, g_ptr_array_unref);
}
