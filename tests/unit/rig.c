#include "rig.h"

#include "base/hash.h"

#include <glib/gstdio.h>

typedef struct {
    const Request *request;
    Reply reply;
    Usec next_event;
    Logged *logged; /* NULL until it has left */
} Flight;

static void logged_free(gpointer pointer)
{
    Logged *logged = pointer;
    g_free(logged->url);
    g_free(logged->host);
    g_free(logged);
}

static void seed_free(gpointer seed)
{
    typed_url_clear(seed);
    g_free(seed);
}

static void open_database(Rig *rig)
{
    g_autofree char *path = g_build_filename(rig->folder, "crawl.db", NULL);
    rig->db = db_open(path, DB_CREATE, NULL);
    g_assert_nonnull(rig->db);
    /* The rig's kills are not power cuts, and waiting for the disk would be most of its time. */
    db_script(rig->db, "PRAGMA synchronous = OFF");
}

Rig *rig_new(RigWebFn *web, const char *seeds)
{
    Rig *rig = g_new0(Rig, 1);
    rig->now = RIG_START;
    rig->web = web;
    rig->log = g_ptr_array_new_with_free_func(logged_free);
    rig->folder = g_dir_make_tmp("evcrawl-rig-XXXXXX", NULL);
    rig->seeds = g_ptr_array_new_with_free_func(seed_free);
    rig->flights = g_ptr_array_new_with_free_func(g_free);
    rig->texts = g_string_chunk_new(4096);
    for (Span rest = span_of(seeds); rest.data;) {
        TypedUrl *seed = g_new0(TypedUrl, 1);
        g_assert_true(url_parse_typed(span_cut(&rest, ' '), seed, NULL));
        g_ptr_array_add(rig->seeds, seed);
    }
    open_database(rig);
    return rig;
}

static void drop_crawl(Rig *rig)
{
    g_ptr_array_set_size(rig->flights, 0);
    g_clear_pointer(&rig->crawl, crawl_free);
    g_clear_pointer(&rig->settings, settings_free);
    g_clear_pointer(&rig->cookies, cookie_jar_free);
}

void rig_free(Rig *rig)
{
    drop_crawl(rig);
    g_remove(db_path(rig->db));
    db_close(rig->db);
    g_remove(rig_text(rig, "%s/crawl.db-wal", rig->folder));
    g_remove(rig_text(rig, "%s/crawl.db-shm", rig->folder));
    g_rmdir(rig->folder);
    g_free(rig->folder);
    g_ptr_array_unref(rig->log);
    g_ptr_array_unref(rig->seeds);
    g_ptr_array_unref(rig->flights);
    g_string_chunk_free(rig->texts);
    g_free(rig);
}

const char *rig_text(Rig *rig, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(rig->texts, text);
}

const char *rig_word(Rig *rig, int64_t number)
{
    g_autoptr(GString) word = g_string_new("w");
    for (; number > 0; number /= 26)
        g_string_append_c(word, (char)('a' + number % 26));
    return rig_text(rig, "%s", word->str);
}

void rig_start(Rig *rig, const char *options)
{
    g_autoptr(GPtrArray) list = setting_list_new();
    for (Span rest = span_of(options); rest.length > 0;) {
        Span value = span_cut(&rest, ' ');
        const Span name = span_cut(&value, '=');
        setting_list_add(list, rig_text(rig, "%.*s", SPAN_ARGS(name)),
                         value.data ? rig_text(rig, "%.*s", SPAN_ARGS(value)) : "");
    }
    rig->settings = settings_new(list, NULL);
    g_assert_nonnull(rig->settings);
    rig->cookies = cookie_jar_new();
    const CrawlSetup setup = {.db = rig->db,
                              .settings = rig->settings,
                              .typed_seeds = rig->seeds,
                              .cookies = rig->cookies};
    rig->features =
        features_start_crawl(&(FeatureSetup){setup, rig->recrawl, rig->websub}, rig->now);
    rig->crawl = rig->features.crawl;
    g_assert_true(crawl_commit(rig->crawl, rig->now, NULL));
}

/* The addresses are public ones, for the private-address rule's sake. Nothing is ever sent. */
static void resolve(Rig *rig, const char *name)
{
    Resolution resolution = {.ttl = MINUTES(5), .no_such_name = g_str_equal(name, "nowhere.test")};
    if (!resolution.no_such_name) {
        const uint64_t hash =
            g_str_has_prefix(name, "shared") ? 0 : hash_fingerprint(span_of(name));
        Address *address = &resolution.addresses.items[resolution.addresses.count++];
        g_assert_true(address_parse(SPAN("2a00::"), address));
        memcpy(address->bytes + 8, &hash, sizeof hash);
    }
    crawl_resolved(rig->crawl, rig->now, name, &resolution);
}

static void launch(Rig *rig, const Request *request)
{
    Flight *flight = g_new0(Flight, 1);
    flight->request = rig->request = request;
    flight->reply = rig->web(rig, &request->url);
    flight->next_event = rig->now + flight->reply.connect;
    g_ptr_array_add(rig->flights, flight);
}

static void send_request(Rig *rig, Flight *flight)
{
    const Request *request = flight->request;
    flight->logged = g_new(Logged, 1);
    *flight->logged = (Logged){.url = span_dup(request->url.text),
                               .host = span_dup(request->url.host),
                               .address = request->addresses.items[0],
                               .sent_at = rig->now,
                               .answered_at = USEC_NEVER};
    g_ptr_array_add(rig->log, flight->logged);
    flight->next_event = rig->now + flight->reply.wait;
    crawl_sent(rig->crawl, rig->now, request);
}

static void answer(Rig *rig, const Flight *flight)
{
    const Reply *reply = &flight->reply;
    HeaderField fields[3] = {{SPAN("Content-Type"), SPAN("text/html; charset=utf-8")}};
    Response response = {.status = reply->status,
                         .failure = reply->failure,
                         .fields = fields,
                         .field_count = reply->status ? 1 : 0,
                         .wait = reply->wait,
                         .duration = reply->wait};
    if (reply->location)
        fields[response.field_count++] = (HeaderField){SPAN("Location"), span_of(reply->location)};
    if (reply->retry_after) {
        fields[response.field_count++] =
            (HeaderField){SPAN("Retry-After"), span_of(reply->retry_after)};
        flight->logged->retry_after = SECONDS(g_ascii_strtoll(reply->retry_after, NULL, 10));
    }
    const size_t limit =
        reply->status ? crawl_body_limit(rig->crawl, flight->request, &response) : 0;
    const size_t length = MIN(span_of(reply->body).length, limit);
    g_autofree char *body = g_malloc0(length + RESPONSE_PADDING);
    if (length > 0)
        memcpy(body, reply->body, length);
    response.body = (Span){body, length};
    flight->logged->answered_at = rig->now;
    flight->logged->status = reply->status;
    crawl_finish(rig->crawl, rig->now, flight->request, &response);
}

/* Returns when the next thing happens on the network, `now` if something just has. */
static Usec move_flights(Rig *rig)
{
    Usec next = USEC_NEVER;
    for (guint i = 0; i < rig->flights->len; i++) {
        Flight *flight = rig->flights->pdata[i];
        next = MIN(next, flight->next_event);
        if (flight->next_event > rig->now)
            continue;
        if (!flight->logged) {
            send_request(rig, flight);
        } else {
            answer(rig, flight);
            g_ptr_array_remove_index(rig->flights, i--);
        }
    }
    return next;
}

bool rig_run_until(Rig *rig, Usec until)
{
    Crawl *crawl = rig->crawl;
    while (!crawl_is_done(crawl)) {
        crawl_work(crawl, rig->now);
        for (const Request *request; (request = crawl_next(crawl, rig->now));)
            launch(rig, request);
        for (const char *name; (name = crawl_next_name(crawl));)
            resolve(rig, name);
        const Usec network = move_flights(rig);
        if (rig->now >= crawl_commit_time(crawl))
            g_assert_true(crawl_commit(crawl, rig->now, NULL));
        if (crawl_is_done(crawl))
            break;

        const Usec work = MIN(network, crawl_wake_time(crawl));
        g_assert_cmpint(work, !=, USEC_NEVER); /* or the crawl would hang */
        rig->now = MAX(rig->now, MIN(MIN(work, crawl_commit_time(crawl)), until));
        if (rig->now >= until)
            return false;
    }
    return true;
}

void rig_stop(Rig *rig)
{
    g_assert_true(crawl_stop(rig->crawl, rig->now, NULL));
    drop_crawl(rig);
}

void rig_kill(Rig *rig)
{
    drop_crawl(rig);
    db_script(rig->db, "ROLLBACK");
}

void rig_crawl(Rig *rig, const char *options)
{
    rig_start(rig, options);
    g_assert_true(rig_run_until(rig, rig->now + DAYS(30)));
    rig_stop(rig);
}

const char *rig_query(Rig *rig, const char *sql)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(DbRows) rows = db_query(rig->db, g_intern_string(sql), DB_NO_ARGS);
    for (const char *separator = ""; db_next(rig->db, rows); separator = ";") {
        for (int column = 0; column < sqlite3_column_count(rows); column++) {
            const char *value = db_text(rows, column).data;
            g_string_append_printf(text, "%s%s", column ? "|" : separator, value ? value : "");
        }
    }
    g_autoptr(GError) error = NULL;
    db_check(rig->db, &error);
    g_assert_no_error(error);
    return g_string_chunk_insert(rig->texts, text->str);
}

const Logged *rig_logged(const Rig *rig, guint index)
{
    g_assert_cmpuint(index, <, rig->log->len);
    return rig->log->pdata[index];
}

guint rig_count(const Rig *rig, const char *part)
{
    guint count = 0;
    for (guint i = 0; i < rig->log->len; i++)
        count += strstr(rig_logged(rig, i)->url, part) != NULL;
    return count;
}
