/* Shows the script in fit_content/ what the model sees of pages, by the crawler's own code.
 *
 *     content-features terms FILE...   prints a line of JSON for each page
 *     content-features rows FILE...    reads scores, and writes each block's row of features
 *     content-features choice FILE...  reads each block's chance, and writes 1 if it is kept, or 0
 *
 * The scores of a page are floats: one for each box, then one for each block's words. Files are
 * UTF-8. */
#include "web/content/choice.h"
#include "web/content/features.h"
#include "web/exchange.h"
#include "web/html/html.h"

#include <jansson.h>
#include <stdio.h>

static json_t *describe_terms(const Terms *terms)
{
    json_t *words = json_array();
    for (unsigned i = 0; i < terms->count; i++) {
        const Term in_order = GUINT64_TO_LE(terms->terms[i]);
        const char *bytes = (const char *)&in_order;
        json_array_append_new(words, json_stringn(bytes, strnlen(bytes, sizeof in_order)));
    }
    return json_pack("{s:o, s:f}", "terms", words, "scale", (double)terms->scale);
}

static void print_terms(const Layout *layout)
{
    json_t *boxes = json_array(), *blocks = json_array();
    Terms terms;
    for (uint32_t i = 0; i < layout->box_count; i++) {
        terms_of_box(layout, i, &terms);
        json_t *box = describe_terms(&terms);
        json_object_set_new(box, "parent", json_integer(layout->boxes[i].parent));
        json_array_append_new(boxes, box);
    }
    for (uint32_t i = 0; i < layout->block_count; i++) {
        const Span text = layout_text(layout, &layout->blocks[i]);
        terms_of_text(text, &terms);
        json_t *block = describe_terms(&terms);
        json_object_set_new(block, "box", json_integer(layout->blocks[i].box));
        json_object_set_new(block, "text", json_stringn(text.data, text.length));
        json_array_append_new(blocks, block);
    }
    json_auto_t *page = json_pack("{s:o, s:o}", "boxes", boxes, "blocks", blocks);
    json_dumpf(page, stdout, JSON_COMPACT);
    putchar('\n');
}

static float read_float(void)
{
    float value = 0;
    if (fread(&value, sizeof value, 1, stdin) != 1)
        g_error("the input ends early");
    return value;
}

static float read_score(G_GNUC_UNUSED const Terms *terms, G_GNUC_UNUSED bool as_names)
{
    return read_float();
}

static void write_rows(const Layout *layout, Span title)
{
    g_auto(Reading) reading = reading_of(layout, title, read_score);
    if (layout->block_count == 0)
        return;
    g_auto(Features) features = features_of(layout, &reading);
    fwrite(features.rows, FEATURE_COUNT, layout->block_count, stdout);
}

static void write_choice(const Layout *layout)
{
    if (layout->block_count == 0)
        return;
    g_autofree float *chances = g_new(float, layout->block_count);
    for (uint32_t i = 0; i < layout->block_count; i++)
        chances[i] = read_float();
    g_autofree bool *kept = choose_blocks(layout, chances);
    fwrite(kept, sizeof(bool), layout->block_count, stdout);
}

static void show_file(HtmlReader *reader, const char *path, const char *mode)
{
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &bytes, &length, NULL))
        g_error("cannot read %s", path);
    bytes = g_realloc(bytes, length + RESPONSE_PADDING);
    memset(bytes + length, 0, RESPONSE_PADDING);
    const HtmlOptions options = {.charset = charset_for_label(SPAN("utf-8")), .document = true};
    const HtmlPage *page = html_read(reader, (Span){bytes, length}, &options);
    g_auto(Layout) layout = layout_of(page->document);
    if (g_str_equal(mode, "rows"))
        write_rows(&layout, page->title);
    else if (g_str_equal(mode, "choice"))
        write_choice(&layout);
    else
        print_terms(&layout);
}

int main(int argc, char **argv)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    for (int i = 2; i < argc; i++)
        show_file(reader, argv[i], argv[1]);
    return 0;
}
