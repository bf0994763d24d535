/* The files that users bring. The input is a byte that chooses the kind, then the file. However it
 * is saved, it must be read alike. Known URLs are read as seeds are. */
#include "fuzz.h"

#include "base/log.h"
#include "format/edges/edge_list.h"
#include "format/input/cookie_file.h"
#include "format/input/foreign.h"
#include "format/keywords/keyword_pool.h"
#include "format/seeds/seed_list.h"
#include "store/search/search.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define WAYS_TO_SAVE 4

/* Adds to `facts` what the file says. */
typedef bool ReadFn(const char *path, GString *facts, GError **error);

static bool read_seeds(const char *path, GString *facts, GError **error)
{
    g_autoptr(SeedList) list = seed_list_open(path, error);
    while (list) {
        g_auto(TypedUrl) seed = {0};
        const SeedListStatus status = seed_list_next(list, &seed, error);
        g_assert_cmpint(status, !=, SEED_LIST_BLOCKED);
        if (status == SEED_LIST_END || status == SEED_LIST_FAILED)
            return status == SEED_LIST_END;
        if (status == SEED_LIST_SEED)
            fuzz_assert_canonical(span_of(seed.url));
        if (status != SEED_LIST_NOTHING)
            g_string_append_printf(facts, "%s %d\n", seed.url ? seed.url : "bad", seed.bare);
        g_clear_error(error);
    }
    return false;
}

static bool read_edges(const char *path, GString *facts, GError **error)
{
    g_autoptr(EdgeList) list = edge_list_read(path, error);
    for (Node node = 0; list && node < list->node_count; node++) {
        g_assert_true(fuzz_is_utf8(span_of(list->names[node])));
        g_assert_true(node == 0 || strcmp(list->names[node - 1], list->names[node]) < 0);
        g_string_append_printf(facts, "\n%s:", list->names[node]);
        for (uint32_t i = list->links.start[node]; i < list->links.start[node + 1]; i++) {
            g_assert_cmpuint(list->links.nodes[i], <, list->node_count);
            g_string_append_printf(facts, " %u", list->links.nodes[i]);
        }
    }
    return list != NULL;
}

static bool read_keywords(const char *path, GString *facts, GError **error)
{
    g_autoptr(GArray) keywords = keyword_pool_read(path, error);
    for (guint i = 0; keywords && i < keywords->len; i++) {
        const Keyword *keyword = &g_array_index(keywords, Keyword, i);
        g_assert_true(keyword->term->length > 0 && isfinite(keyword->weight));
        g_assert_true(fuzz_is_utf8(span_of(keyword->category)));
        for (size_t j = 0; j < keyword->term->length; j++)
            g_string_append_printf(facts, "%.*s ", SPAN_ARGS(keyword->term->words[j].key));
        g_string_append_printf(facts, "%g %s\n", keyword->weight,
                               keyword->category ? keyword->category : "");
    }
    return keywords != NULL;
}

static bool read_cookies(const char *path, GString *facts, GError **error)
{
    log_set_quiet(true);
    g_autoptr(CookieJar) jar = cookie_jar_new();
    if (!cookie_file_read(path, jar, SECONDS(1), error))
        return false;
    const Url url = url_view(SPAN("https://www.a.test/a/b"));
    g_autofree char *header = cookie_jar_header(jar, &url, SECONDS(1));
    g_string_append(facts, header ? header : "");
    g_assert_null(strpbrk(facts->str, "\r\n"));
    return true;
}

/* Holds `bytes` until the next call. */
static const char *save(Span bytes)
{
    static int file = -1;
    static char path[32];
    if (file < 0) {
        file = memfd_create("list", 0);
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    g_assert_cmpint(ftruncate(file, 0), ==, 0);
    g_assert_cmpint(pwrite(file, bytes.data, bytes.length, 0), ==, bytes.length);
    return path;
}

static char *describe(ReadFn *reader, Span bytes)
{
    GString *facts = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    const bool accepted = reader(save(bytes), facts, &error);
    g_assert_true(accepted == !error);
    return g_string_free(accepted ? facts : g_string_assign(facts, "refused"), FALSE);
}

/* Frees `variant`. */
static void assert_reads_as(ReadFn *reader, GString *variant, const char *expected)
{
    g_autofree char *found = describe(reader, span_of_string(variant));
    g_string_free(variant, TRUE);
    g_assert_cmpstr(found, ==, expected);
}

static GString *resave(Span text, unsigned way)
{
    if (way == 0)
        return fuzz_replace(text, '\n', "\r\n");
    if (way == 1)
        return g_string_append_len(g_string_new("\uFEFF"), text.data, (gssize)text.length);
    return way == 2 ? fuzz_utf16(text) : fuzz_gzip(text);
}

/* Other bytes at the start are what tell a format. */
static bool is_plain_text(Span text)
{
    return text.length > 0 && fuzz_is_utf8(text) && !fuzz_has_byte(text, '\r') &&
           !span_has_prefix(text, SPAN("\uFEFF")) && !foreign_describe(text);
}

void fuzz_one(Span input)
{
    static ReadFn *const readers[] = {read_seeds, read_edges, read_keywords, read_cookies};
    const unsigned choice = fuzz_take_byte(&input);
    ReadFn *const reader = readers[choice % G_N_ELEMENTS(readers)];
    const unsigned way = choice / G_N_ELEMENTS(readers) % WAYS_TO_SAVE;
    g_autofree char *facts = describe(reader, input);
    if (is_plain_text(input))
        assert_reads_as(reader, resave(input, way), facts);
}
