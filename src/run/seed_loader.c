#include "run/seed_loader.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/units.h"
#include "format/seeds/seed_list.h"
#include "store/inputs.h"

#include <inttypes.h>
#include <stdio.h>

#define STREAM "-"

enum {
    SIGNATURE_CHUNK = 256 * 1024,
    ENTRIES_PER_STEP = 500,
    MAX_BAD_LINES_SHOWN = 20
};

typedef struct {
    ListRow row;
    SeedList *list;
    int64_t position;
    int64_t skip;   /* this many entries are in the crawl already */
    int64_t verify; /* for a pipe that was read before: this many entries must already be seeds */
    int64_t bad_lines;
    bool saved;
} Source;

struct SeedLoader {
    GPtrArray *sources;
    guint current;
    int blocked_on;
};

static void source_free(gpointer pointer)
{
    Source *source = pointer;
    g_clear_pointer(&source->list, seed_list_free);
    g_free(source->row.path);
    g_free(source->row.signature);
    g_free(source);
}

SeedLoader *seed_loader_new(void)
{
    SeedLoader *loader = g_new0(SeedLoader, 1);
    loader->sources = g_ptr_array_new_with_free_func(source_free);
    loader->blocked_on = -1;
    return loader;
}

void seed_loader_free(SeedLoader *loader)
{
    g_ptr_array_unref(loader->sources);
    g_free(loader);
}

/* A hash of the file's content, so that a list that was moved or copied is still the same list.
 * NULL for a pipe. */
static char *signature_of(const char *path)
{
    if (g_str_equal(path, STREAM) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    g_autofree char *chunk = g_malloc(SIGNATURE_CHUNK);
    uint64_t hash = 0;
    for (size_t length; (length = fread(chunk, 1, SIGNATURE_CHUNK, file)) > 0;)
        hash = hash * 31 + hash_fingerprint((Span){chunk, length});
    fclose(file);
    return g_strdup_printf("%016" PRIx64, hash);
}

bool seed_loader_add(SeedLoader *loader, const char *path, bool known_urls, GError **error)
{
    SeedList *list = seed_list_open(path, error);
    if (!list)
        return false;
    Source *source = g_new0(Source, 1);
    source->list = list;
    source->row.known_urls = known_urls;
    source->row.signature = signature_of(path);
    source->row.path =
        source->row.signature ? g_canonicalize_filename(path, NULL) : g_strdup(STREAM);
    g_ptr_array_add(loader->sources, source);
    return true;
}

bool seed_loader_has_seeds(const SeedLoader *loader)
{
    for (guint i = 0; i < loader->sources->len; i++)
        if (!((const Source *)loader->sources->pdata[i])->row.known_urls)
            return true;
    return false;
}

bool seed_loader_await(SeedLoader *loader, GError **error)
{
    for (guint i = 0; i < loader->sources->len; i++)
        if (!seed_list_await(((Source *)loader->sources->pdata[i])->list, error))
            return false;
    return true;
}

bool seed_loader_await_first(SeedLoader *loader, GError **error)
{
    return loader->sources->len == 0 ||
           seed_list_await(((Source *)loader->sources->pdata[0])->list, error);
}

bool seed_loader_add_stored(SeedLoader *loader, Db *db, GError **error)
{
    g_autoptr(GPtrArray) stored = inputs_read_lists(db);
    for (guint i = 0; i < stored->len; i++) {
        const ListRow *row = stored->pdata[i];
        if (!row->signature && !row->known_urls)
            return error_usage(error, "the seeds of %s came from a stream: give them again with -i",
                               db_path(db));
        if (row->signature && !seed_loader_add(loader, row->path, row->known_urls, error))
            return false;
    }
    return true;
}

bool seed_loader_refuse_other_seeds(const Db *db, GError **error)
{
    return error_usage(error,
                       "%s holds a crawl of other seeds: name another file with --db, add these to "
                       "it with --add, or start over with --fresh",
                       db_path(db));
}

static bool is_same_list(const ListRow *a, const ListRow *b)
{
    return a->known_urls == b->known_urls && g_strcmp0(a->signature, b->signature) == 0;
}

/* If the crawl has read this list before, continues where it stopped and removes its row from
 * `stored`. False if the list is new. */
static bool carry_on(Source *source, GPtrArray *stored, bool adding)
{
    for (guint i = 0; i < stored->len; i++) {
        const ListRow *row = stored->pdata[i];
        if (!is_same_list(row, &source->row))
            continue;
        source->row.entries = row->entries;
        if (row->signature) {
            g_free(source->row.path);
            source->row.path = g_strdup(row->path);
            source->row.finished = row->finished;
            source->skip = row->entries;
        } else if (!adding && !row->known_urls) {
            source->verify = row->finished ? INT64_MAX : row->entries;
        }
        g_ptr_array_remove_index(stored, i);
        return true;
    }
    return false;
}

static void reopen(SeedLoader *loader, const ListRow *row)
{
    g_autofree char *signature = signature_of(row->path);
    if (!row->signature) {
        log_warning("standard input was left unread after %s seeds; pipe them in again with -i - "
                    "for the rest",
                    units_count(row->entries).text);
    } else if (g_strcmp0(signature, row->signature) != 0 ||
               !seed_loader_add(loader, row->path, row->known_urls, NULL)) {
        log_warning("%s was left unread after %s entries, and has since changed or gone; give it "
                    "with --add for the rest",
                    row->path, units_count(row->entries).text);
    } else {
        Source *source = loader->sources->pdata[loader->sources->len - 1];
        source->skip = source->row.entries = row->entries;
    }
}

bool seed_loader_resume(SeedLoader *loader, Db *db, bool adding, GError **error)
{
    g_autoptr(GPtrArray) stored = inputs_read_lists(db);
    for (guint i = 0; i < loader->sources->len; i++) {
        Source *source = loader->sources->pdata[i];
        if (!carry_on(source, stored, adding) && !adding && !source->row.known_urls)
            return seed_loader_refuse_other_seeds(db, error);
    }
    for (guint i = 0; i < stored->len; i++)
        if (!((const ListRow *)stored->pdata[i])->finished)
            reopen(loader, stored->pdata[i]);
    return true;
}

static bool take_entry(Source *source, const TypedUrl *entry, Crawl *crawl, Db *db, Usec now,
                       GError **error)
{
    const int64_t index = source->position++;
    if (index < source->verify)
        return crawl_has_seed(crawl, entry) || seed_loader_refuse_other_seeds(db, error);
    if (index < source->skip)
        return true;
    if (source->row.known_urls)
        crawl_add_known_url(crawl, now, entry);
    else
        crawl_add_listed_seed(crawl, now, entry);
    source->row.entries = MAX(source->row.entries, source->position);
    return true;
}

static void report_bad_line(Source *source, const GError *problem)
{
    if (source->position >= source->skip && source->bad_lines++ < MAX_BAD_LINES_SHOWN)
        log_warning("%s (skipped)", problem->message);
}

static void close_source(Source *source)
{
    if (source->bad_lines > MAX_BAD_LINES_SHOWN)
        log_warning("%s: %s bad lines in all were skipped",
                    source->row.signature ? source->row.path : "standard input",
                    units_count(source->bad_lines).text);
    source->row.finished = true;
}

static bool read_entry(SeedLoader *loader, Source *source, Crawl *crawl, Db *db, Usec now,
                       GError **error)
{
    g_auto(TypedUrl) entry = {0};
    g_autoptr(GError) problem = NULL;
    switch (seed_list_next(source->list, &entry, &problem)) {
    case SEED_LIST_SEED:
        return take_entry(source, &entry, crawl, db, now, error);
    case SEED_LIST_BAD:
        report_bad_line(source, problem);
        return true;
    case SEED_LIST_NOTHING:
        return true;
    case SEED_LIST_BLOCKED:
        loader->blocked_on = seed_list_fd(source->list);
        return true;
    case SEED_LIST_END:
        close_source(source);
        return true;
    default:
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
}

bool seed_loader_step(SeedLoader *loader, Crawl *crawl, Db *db, Usec now, GError **error)
{
    loader->blocked_on = -1;
    for (int i = 0; i < ENTRIES_PER_STEP && !seed_loader_is_done(loader) && loader->blocked_on < 0;
         i++) {
        Source *source = loader->sources->pdata[loader->current];
        source->saved = false;
        if (source->row.finished)
            loader->current++;
        else if (!read_entry(loader, source, crawl, db, now, error))
            return false;
    }
    return true;
}

bool seed_loader_is_done(const SeedLoader *loader)
{
    return loader->current == loader->sources->len;
}

int seed_loader_blocked_on(const SeedLoader *loader)
{
    return loader->blocked_on;
}

void seed_loader_save(SeedLoader *loader, Db *db)
{
    for (guint i = 0; i < loader->sources->len; i++) {
        Source *source = loader->sources->pdata[i];
        /* A pipe that only repeats a list that was finished must not overwrite that list's
         * record. */
        if (!source->saved && source->verify != INT64_MAX)
            inputs_write_list(db, &source->row);
        source->saved = true;
    }
}
