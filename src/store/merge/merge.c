#include "store/merge/merge.h"

#include "base/log.h"
#include "store/merge/source.h"

/* Ids are consecutive, so a last id far beyond the number of rows means damage. Believing it would
 * cost a huge map and a walk over all of it. */
#define MAX_MISSING_ROWS 100000

static bool open_map(IdMap *map, const MergeSource *source, const char *table)
{
    g_autofree char *sql =
        g_strdup_printf("SELECT (SELECT max(id) FROM %1$s), (SELECT count(*) FROM %1$s)", table);
    g_autoptr(DbRows) rows = db_query(source->input, g_intern_string(sql), DB_NO_ARGS);
    if (!db_next(source->input, rows))
        return false;
    const int64_t last = db_int(rows, 0);
    if (last < 0 || last > MIN(SCHEMA_MAX_ID, 2 * db_int(rows, 1) + MAX_MISSING_ROWS)) {
        db_fail_as_damaged(source->input, "an id is out of range");
        return false;
    }
    map->last = (uint32_t)last;
    return scratch_open(&map->memory, source->output, ((size_t)last + 1) * sizeof(uint32_t));
}

void merge_add(Db *output, Db *input, bool accepts_outage)
{
    MergeSource source = {.input = input, .output = output, .accepts_outage = accepts_outage};
    db_begin(input);
    if (open_map(&source.hosts, &source, "host") && open_map(&source.urls, &source, "url") &&
        open_map(&source.anchors, &source, "anchor")) {
        log_step("joining the hosts");
        merge_hosts(&source);
        log_step("joining the URLs");
        merge_urls(&source);
        log_step("joining the links");
        merge_links(&source);
        log_step("joining the responses and texts");
        merge_tables(&source);
    }
    scratch_close(&source.hosts.memory);
    scratch_close(&source.urls.memory);
    scratch_close(&source.anchors.memory);
}

void merge_recount(Db *output)
{
    log_step("counting");
    db_run(output,
           "UPDATE host SET pages = counted.pages, queued = counted.queued FROM"
           " (SELECT host, sum(state = ?1 AND NOT flags & ?2) AS pages,"
           "  sum(state = ?3 OR flags & ?4) AS queued FROM url NOT INDEXED GROUP BY host) counted"
           " WHERE host.id = counted.host",
           DB_ARGS(DB_INT(STATE_FETCHED), DB_INT(URL_PROBED | URL_SITEMAP), DB_INT(STATE_QUEUED),
                   DB_INT(URL_DUE)));
    db_run(
        output,
        "INSERT OR IGNORE INTO host_with_unlinked SELECT host FROM url WHERE reason = 'unlinked'",
        DB_NO_ARGS);
    db_set_meta(output, META_PAGES, db_scalar(output, "SELECT sum(pages) FROM host", DB_NO_ARGS));
}
