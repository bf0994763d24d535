/* Times html_read() over files, beside a bare hop from tag to tag, and says how much is skimmed.
 *
 *     find DIRECTORY -name '*.html' | html-bench [--gumbo] [--text] [--tree] [--assets] [--rounds
 * N]
 *
 * Each page is copied into one buffer first, as it would have arrived from the network. */
#include "web/exchange.h"
#include "web/html/html.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    size_t pages;
    size_t bytes;
    size_t skimmed_bytes;
    size_t links;
    size_t tags;
    double read_seconds;
    double hop_seconds;
} Totals;

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static size_t fast_scan_tags(Span page)
{
    const char *end = page.data + page.length;
    size_t tags = 0;
    for (const char *at = page.data; (at = memchr(at, '<', (size_t)(end - at))) != NULL; tags++)
        if ((at = memchr(at, '>', (size_t)(end - at))) == NULL)
            break;
    return tags;
}

static Span receive(GString *buffer, GBytes *file)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(file, &length);
    g_string_set_size(buffer, length + RESPONSE_PADDING);
    memset(mempcpy(buffer->str, data, length), 0, RESPONSE_PADDING);
    return (Span){buffer->str, length};
}

static Totals run_round(HtmlReader *reader, const GPtrArray *files, const HtmlOptions *options)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Totals totals = {.pages = files->len};
    for (guint i = 0; i < files->len; i++) {
        const Span body = receive(buffer, files->pdata[i]);
        const double start = cpu_seconds();
        const HtmlPage *page = html_read(reader, body, options);
        totals.read_seconds += cpu_seconds() - start;
        totals.bytes += body.length;
        totals.skimmed_bytes += page->skimmed ? body.length : 0;
        totals.links += page->link_count;
    }
    for (guint i = 0; i < files->len; i++) {
        const Span body = receive(buffer, files->pdata[i]);
        const double start = cpu_seconds();
        totals.tags += fast_scan_tags(body);
        totals.hop_seconds += cpu_seconds() - start;
    }
    return totals;
}

static void fail(const GError *error)
{
    fprintf(stderr, "html-bench: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static GPtrArray *load_listed_files(void)
{
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree char *path = NULL;
    size_t capacity = 0;
    while (getline(&path, &capacity, stdin) > 0) {
        char *data = NULL;
        gsize length = 0;
        GError *error = NULL;
        if (!g_file_get_contents(g_strchomp(path), &data, &length, &error))
            fail(error);
        g_ptr_array_add(files, g_bytes_new_take(data, length));
    }
    return files;
}

static void print_totals(const Totals *totals)
{
    printf("%zu pages, %.1f MB, %zu tags, %zu links, %.2f %% of the bytes skimmed\n", totals->pages,
           (double)totals->bytes / 1e6, totals->tags, totals->links,
           100 * (double)totals->skimmed_bytes / (double)totals->bytes);
    printf("html_read %.4f s, memchr hop %.4f s, ratio %.2f\n", totals->read_seconds,
           totals->hop_seconds, totals->read_seconds / totals->hop_seconds);
}

int main(int argc, char **argv)
{
    gboolean gumbo = FALSE;
    gboolean text = FALSE;
    gboolean tree = FALSE;
    gboolean assets = FALSE;
    int rounds = 3;
    const GOptionEntry entries[] = {
        {"gumbo", 0, 0, G_OPTION_ARG_NONE, &gumbo, "Turn the skimmer off", NULL},
        {"text", 0, 0, G_OPTION_ARG_NONE, &text, "Collect the visible text", NULL},
        {"tree", 0, 0, G_OPTION_ARG_NONE, &tree, "Build the tree", NULL},
        {"assets", 0, 0, G_OPTION_ARG_NONE, &assets, "Report assets", NULL},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &rounds, "Take the best of N rounds", "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("< LIST-OF-FILES");
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        fail(error);

    const HtmlOptions options = {.effort = HTML_USE_GUMBO,
                                 .gumbo_only = gumbo,
                                 .text = text,
                                 .document = tree,
                                 .assets = assets};
    g_autoptr(GPtrArray) files = load_listed_files();
    g_autoptr(HtmlReader) reader = html_reader_new();
    Totals best = run_round(reader, files, &options);
    for (int round = 1; round < rounds; round++) {
        const Totals totals = run_round(reader, files, &options);
        best.read_seconds = MIN(best.read_seconds, totals.read_seconds);
        best.hop_seconds = MIN(best.hop_seconds, totals.hop_seconds);
    }
    print_totals(&best);
    return EXIT_SUCCESS;
}
