#include "web/markdown/pieces.h"

Pieces pieces_new(void)
{
    return (Pieces){g_array_new(FALSE, FALSE, sizeof(Piece)), g_string_new(NULL),
                    g_string_new(NULL)};
}

void pieces_clear(Pieces *pieces)
{
    g_array_unref(pieces->list);
    g_string_free(pieces->text, TRUE);
    g_string_free(pieces->markdown, TRUE);
}

void pieces_add(Pieces *pieces, bool is_heading)
{
    g_array_append_val(pieces->list, ((Piece){.is_heading = is_heading}));
}

static Piece *last_piece(const Pieces *pieces)
{
    return &g_array_index(pieces->list, Piece, pieces->list->len - 1);
}

void pieces_append_text(Pieces *pieces, Span text)
{
    g_string_append_len(pieces->text, text.data, (gssize)text.length);
    last_piece(pieces)->text_length += text.length;
}

void pieces_append_markdown(Pieces *pieces, Span markdown)
{
    g_string_append_len(pieces->markdown, markdown.data, (gssize)markdown.length);
    last_piece(pieces)->markdown_length += markdown.length;
}
