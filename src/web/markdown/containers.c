#include "web/markdown/containers.h"

bool containers_open(Containers *containers, List *list)
{
    if (containers->count == CONTAINERS_MAX)
        return false;
    containers->open[containers->count++] = (Container){.list = list};
    return true;
}

void containers_close(Containers *containers)
{
    const Container *closed = &containers->open[--containers->count];
    if (closed->list && closed->width > 0)
        closed->list->end = containers->pieces->markdown->len;
}

static void put_item_marker(Pieces *pieces, Container *item)
{
    char marker[sizeof "4294967295. "] = "- ";
    if (item->list->is_ordered)
        g_snprintf(marker, sizeof marker, "%u. ", item->list->number++);
    item->width = strlen(marker);
    pieces_append_markdown(pieces, span_of(marker));
}

/* Of the outermost `count` containers. */
static void put_prefix(Containers *containers, size_t count)
{
    static const char spaces[] = "            ";
    for (Container *open = containers->open; open < containers->open + count; open++) {
        if (!open->list) {
            pieces_append_markdown(containers->pieces, SPAN("> "));
            open->width = strlen("> ");
        } else if (open->width == 0) {
            put_item_marker(containers->pieces, open);
        } else {
            pieces_append_markdown(containers->pieces, (Span){spaces, open->width});
        }
    }
}

/* A blank line needs the marks of quotations, but no indentation after the last of them. */
static void put_blank_line(Containers *containers, size_t count)
{
    while (count > 0 && containers->open[count - 1].list)
        count--;
    if (count > 0) {
        put_prefix(containers, count - 1);
        pieces_append_markdown(containers->pieces, SPAN(">"));
    }
}

/* Whether an item can come right under the line before. A list that starts with "5." cannot: it
 * would go on with the paragraph above it. Nor can "2." after the stray text in
 * <ol><li>a</li>text<li>b</li></ol>. */
static bool needs_no_blank_line(const Containers *containers, size_t begun)
{
    const List *list = begun < containers->count ? containers->open[begun].list : NULL;
    if (!list)
        return false;
    const bool is_in_item = begun > 0 && containers->open[begun - 1].list;
    const bool follows_item = list->end > 0 && list->end == containers->pieces->markdown->len;
    return follows_item || (is_in_item && (!list->is_ordered || list->number == 1));
}

static void separate_block(Containers *containers, Span text, bool is_heading)
{
    Pieces *pieces = containers->pieces;
    size_t begun = 0;
    while (begun < containers->count && containers->open[begun].width > 0)
        begun++;
    const bool is_tight = needs_no_blank_line(containers, begun);
    if (begun == 0 && !is_tight) {
        pieces_add(pieces, is_heading && containers->count == 0);
        return;
    }
    pieces_append_markdown(pieces, SPAN("\n"));
    if (!is_tight) {
        put_blank_line(containers, begun);
        pieces_append_markdown(pieces, SPAN("\n"));
    }
    if (text.length > 0 &&
        g_array_index(pieces->list, Piece, pieces->list->len - 1).text_length > 0)
        pieces_append_text(pieces, SPAN("\n"));
}

bool containers_put_block(Containers *containers, Span markdown, Span text, bool is_heading,
                          size_t limit)
{
    Pieces *pieces = containers->pieces;
    separate_block(containers, text, is_heading);
    pieces_append_text(pieces, text);
    while (markdown.data && pieces->markdown->len < limit) {
        const Span line = span_cut(&markdown, '\n');
        if (line.length > 0)
            put_prefix(containers, containers->count);
        else
            put_blank_line(containers, containers->count);
        pieces_append_markdown(pieces, line);
        if (markdown.data)
            pieces_append_markdown(pieces, SPAN("\n"));
    }
    return !markdown.data;
}
