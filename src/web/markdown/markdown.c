#include "web/markdown/markdown.h"

#include "web/markdown/code_block.h"
#include "web/markdown/containers.h"
#include "web/markdown/destinations.h"
#include "web/markdown/escape.h"
#include "web/markdown/grid.h"

#define MAX_NUMBER 65534

typedef struct {
    const uint8_t *marks;
    Containers containers;
    Destinations destinations;
    Paragraph *paragraph;
    GString *markdown; /* of the block that is being written */
    GString *text;
    bool is_cut;
} Writer;

/* What a node inherits. */
typedef struct {
    Style style;
    ParagraphPlace place; /* a heading and a cell are one line, whatever they hold */
    List *list;
} Scope;

static void write_children(Writer *writer, const Node *element, Scope scope);

static bool is_wanted(Writer *writer, const Node *node)
{
    if (!(writer->marks[node->index] & NODE_KEPT))
        return false;
    const size_t size = writer->containers.pieces->markdown->len + writer->markdown->len;
    writer->is_cut |= MAX(size, writer->destinations.size) >= MARKDOWN_MAX_SIZE;
    return !writer->is_cut;
}

static void put_block(Writer *writer, bool is_heading)
{
    if (writer->markdown->len == 0)
        return;
    writer->is_cut |=
        !containers_put_block(&writer->containers, span_of_string(writer->markdown),
                              span_of_string(writer->text), is_heading, 2 * MARKDOWN_MAX_SIZE);
    g_string_truncate(writer->markdown, 0);
    g_string_truncate(writer->text, 0);
}

static void end_paragraph(Writer *writer)
{
    paragraph_take(writer->paragraph, PLACE_PARAGRAPH, writer->markdown, writer->text);
    put_block(writer, false);
}

static unsigned number_attribute(const Node *element, Span name, unsigned otherwise)
{
    const Span digits = span_trim(node_attribute(element, name));
    if (!span_is_digits(digits))
        return otherwise;
    unsigned number = 0;
    for (size_t i = 0; i < digits.length; i++)
        number = MIN(number * 10 + (unsigned)(digits.data[i] - '0'), MAX_NUMBER);
    return number;
}

static void write_heading(Writer *writer, const Node *heading, Scope scope)
{
    scope.place = PLACE_HEADING;
    write_children(writer, heading, scope);
    paragraph_take(writer->paragraph, PLACE_HEADING, writer->markdown, writer->text);
    if (writer->markdown->len > 0)
        g_string_prepend(writer->markdown, &"###### "[TAG_H6 - heading->tag]);
    put_block(writer, true);
}

/* An item of `list`, or for NULL a quotation. */
static void write_container(Writer *writer, const Node *element, List *list, Scope scope)
{
    const bool opened = containers_open(&writer->containers, list);
    scope.list = NULL;
    write_children(writer, element, scope);
    end_paragraph(writer);
    if (opened)
        containers_close(&writer->containers);
}

static void write_list(Writer *writer, const Node *element, Scope scope)
{
    List list = {.number = number_attribute(element, SPAN("start"), 1),
                 .is_ordered = element->tag == TAG_OL};
    scope.list = &list;
    write_children(writer, element, scope);
}

static void write_row(Writer *writer, const Node *row, Grid *grid, Scope scope)
{
    bool has_data = false;
    scope.place = PLACE_CELL;
    for (const Node *cell = row->first_child; cell; cell = cell->next) {
        if ((cell->tag != TAG_TD && cell->tag != TAG_TH) || !is_wanted(writer, cell))
            continue;
        const unsigned rows = number_attribute(cell, SPAN("rowspan"), 1);
        grid_start_cell(grid, number_attribute(cell, SPAN("colspan"), 1), MAX(rows, 1));
        write_children(writer, cell, scope);
        const size_t before = writer->text->len;
        paragraph_take(writer->paragraph, PLACE_CELL, writer->markdown, writer->text);
        has_data |= cell->tag == TAG_TD && writer->text->len > before;
    }
    grid_end_row(grid, !has_data || row->parent->tag == TAG_THEAD);
}

static void write_table(Writer *writer, const Node *table, Scope scope)
{
    for (const Node *part = table->first_child; part; part = part->next) {
        if (part->tag == TAG_CAPTION && is_wanted(writer, part)) {
            write_children(writer, part, scope);
            end_paragraph(writer);
        }
    }
    g_autofree Grid *grid = g_new(Grid, 1);
    grid_start(grid, writer->markdown, writer->text);
    for (const Node *part = table->first_child; part; part = part->next)
        for (const Node *row = part->first_child; row; row = row->next)
            if (row->tag == TAG_TR && is_wanted(writer, row))
                write_row(writer, row, grid, scope);
    grid_finish(grid);
    put_block(writer, false);
}

static void write_block(Writer *writer, const Node *element, Scope scope)
{
    end_paragraph(writer);
    if (tag_is(element->tag, IS_HEADING)) {
        write_heading(writer, element, scope);
    } else if (markup_is_code_block(element)) {
        code_block_write(element, writer->marks, writer->markdown, writer->text);
        put_block(writer, false);
    } else if (writer->marks[element->index] & NODE_DATA_TABLE) {
        write_table(writer, element, scope);
    } else if (element->tag == TAG_UL || element->tag == TAG_OL || element->tag == TAG_MENU) {
        write_list(writer, element, scope);
    } else if (element->tag == TAG_LI && scope.list) {
        write_container(writer, element, scope.list, scope);
    } else if (element->tag == TAG_BLOCKQUOTE) {
        write_container(writer, element, NULL, scope);
    } else if (element->tag == TAG_HR) {
        g_string_append(writer->markdown, "***");
        put_block(writer, false);
    } else {
        write_children(writer, element, scope);
    }
    end_paragraph(writer);
}

/* Two in a row end the paragraph. */
static void write_line_break(Writer *writer)
{
    if (paragraph_ends_in_line_break(writer->paragraph))
        end_paragraph(writer);
    else
        paragraph_add_line_break(writer->paragraph);
}

static void write_image(Writer *writer, const Node *image, Style style)
{
    const char *source = destination_of_image(&writer->destinations, image);
    if (source)
        paragraph_add_image(writer->paragraph, node_attribute(image, SPAN("alt")), source, style);
}

static const unsigned char styles_by_tag[TAG_COUNT] = {
    [TAG_EM] = STYLE_EMPHASIS, [TAG_I] = STYLE_EMPHASIS, [TAG_STRONG] = STYLE_STRONG,
    [TAG_B] = STYLE_STRONG,    [TAG_CODE] = STYLE_CODE,  [TAG_KBD] = STYLE_CODE,
    [TAG_SAMP] = STYLE_CODE,   [TAG_TT] = STYLE_CODE,    [TAG_PRE] = STYLE_CODE,
};

static void write_phrase(Writer *writer, const Node *element, Scope scope)
{
    const bool links_to_itself = element->tag == TAG_A && scope.place == PLACE_HEADING &&
                                 span_has_prefix(node_attribute(element, SPAN("href")), SPAN("#"));
    if (element->tag == TAG_A && !scope.style.link && !links_to_itself)
        scope.style.link = destination_of_link(&writer->destinations, element);
    scope.style.flags |= styles_by_tag[element->tag];
    write_children(writer, element, scope);
}

static void write_node(Writer *writer, const Node *node, Scope scope)
{
    if (node->is_text) {
        paragraph_add_text(writer->paragraph, node->text, scope.style);
    } else if (node->tag == TAG_IMG) {
        write_image(writer, node, scope.style);
    } else if (!tag_is(node->tag, IS_BLOCK)) {
        write_phrase(writer, node, scope);
    } else if (scope.place != PLACE_PARAGRAPH) {
        paragraph_add_text(writer->paragraph, SPAN(" "), scope.style);
        write_phrase(writer, node, scope);
        paragraph_add_text(writer->paragraph, SPAN(" "), scope.style);
    } else if (node->tag == TAG_BR) {
        write_line_break(writer);
    } else {
        write_block(writer, node, scope);
    }
}

static void write_children(Writer *writer, const Node *element, Scope scope)
{
    for (const Node *child = element->first_child; child; child = child->next)
        if (is_wanted(writer, child))
            write_node(writer, child, scope);
}

MarkdownResult markdown_write(const MarkdownSource *source, Pieces *pieces)
{
    g_autoptr(GString) markdown = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Writer writer = {
        .marks = source->marks,
        .containers = {.pieces = pieces},
        .destinations = destinations_new(source->base, source->charset),
        .paragraph = paragraph_new(),
        .markdown = markdown,
        .text = text,
    };
    write_children(&writer, source->root, (Scope){.place = PLACE_PARAGRAPH});
    end_paragraph(&writer);
    const MarkdownResult result = {writer.destinations.digest, writer.is_cut};
    paragraph_free(writer.paragraph);
    destinations_clear(&writer.destinations);
    return result;
}
