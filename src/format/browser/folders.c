/* URLs come in byte order, so those of one folder are neighbours. One pass with a stack of open
 * folders therefore counts them all. */
#include "format/browser/folders.h"

#include "format/browser/table.h"

enum {
    MAX_LEVELS = 8,
    MAX_NAME_LENGTH = 200,
    /* A node is kept if it holds at least one in this many of all pages. */
    SMALLEST_SHARE = 300
};

typedef struct {
    size_t end; /* where its name ends in the latest URL */
    int64_t pages;
    int64_t broken;
    json_t *children; /* NULL until it has one */
} Folder;

typedef struct {
    int64_t total;
    GString *url; /* the latest */
    Folder open[MAX_LEVELS + 1];
    size_t level;
} Tree;

static json_t *folder_json(const Folder *folder, Span name)
{
    return json_pack("{so sI sI so}", "name", table_text(name), "pages", (json_int_t)folder->pages,
                     "broken", (json_int_t)folder->broken, "children",
                     folder->children ? folder->children : json_array());
}

static void close_folder(Tree *tree)
{
    const Folder *folder = &tree->open[tree->level--];
    Folder *parent = &tree->open[tree->level];
    parent->pages += folder->pages;
    parent->broken += folder->broken;
    /* A folder that is too small to keep has no children to free: they were smaller still. */
    if (folder->pages * SMALLEST_SHARE < tree->total)
        return;
    if (!parent->children)
        parent->children = json_array();
    const Span name = span_slice(span_of_string(tree->url), parent->end, folder->end);
    json_array_append_new(parent->children, folder_json(folder, name));
}

/* The names of "https://a.example/docs/x?p=1" are "https://a.example/", "docs/", "x?" and "p=1".
 * Returns the end of the one that begins at `start`. */
static size_t end_of_name(Span url, size_t start)
{
    if (start > 0 && url.data[start - 1] == '?')
        return url.length;
    const char *host = start == 0 ? strstr(url.data, "//") : NULL;
    const size_t from = host ? (size_t)(host - url.data) + 2 : start;
    return MIN(from + strcspn(url.data + from, "/?") + 1, url.length);
}

static bool is_in_open_folder(const Tree *tree, Span url)
{
    const size_t start = tree->open[tree->level - 1].end;
    const size_t end = tree->open[tree->level].end;
    return span_has_prefix(url, (Span){tree->url->str, end}) && end_of_name(url, start) == end;
}

/* Opens the folders of `url` that are not open yet. The page "/docs/" itself becomes a child of the
 * folder "docs/", with an empty name. */
static void open_folders(Tree *tree, Span url)
{
    while (tree->level < MAX_LEVELS) {
        const size_t start = tree->open[tree->level].end;
        const size_t end = end_of_name(url, start);
        if (end - start > MAX_NAME_LENGTH)
            return;
        tree->open[++tree->level] = (Folder){.end = end};
        if (end == url.length && (end == start || !g_str_has_suffix(url.data, "/")))
            return;
    }
}

static void add_page(Tree *tree, Span url, bool broken)
{
    while (tree->level > 0 && !is_in_open_folder(tree, url))
        close_folder(tree);
    g_string_assign(tree->url, url.data);
    open_folders(tree, url);
    tree->open[tree->level].pages++;
    tree->open[tree->level].broken += broken;
}

json_t *folders_json(Db *db)
{
    g_autoptr(GString) latest = g_string_new(NULL);
    Tree tree = {.total = report_query_tried_page_count(db), .url = latest};
    g_autoptr(DbRows) rows = report_query_tried_pages(db);
    while (db_next(db, rows))
        add_page(&tree, span_of(db_string(rows, 0)), db_int(rows, 1));
    while (tree.level > 0)
        close_folder(&tree);
    return folder_json(&tree.open[0], SPAN(""));
}
