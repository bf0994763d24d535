#include "format/browser/document.h"

#include "base/span.h"
#include "format/browser/markup.h"
#include "format/browser/report_html.h"

static const unsigned char frame[] = {
#include "format/browser/assets/document.html.inc"
};

static const unsigned char menu[] = {
#include "format/browser/assets/menu.html.inc"
};

static const unsigned char style[] = {
#include "format/browser/assets/style.css.inc"
};

static const unsigned char script[] = {
#include "format/browser/assets/script.inc"
};

enum {
    JSON_DIGITS = 10,
    SHA256_SIZE = 32
};

static int append_escaped(const char *bytes, size_t length, void *out)
{
    for (Span rest = {bytes, length}; rest.data;) {
        const Span piece = span_cut(&rest, '<');
        g_string_append_len(out, piece.data, (gssize)piece.length);
        if (rest.data)
            g_string_append(out, "\\u003c");
    }
    return 0;
}

GString *document_json(const json_t *value)
{
    GString *text = g_string_new(NULL);
    json_dump_callback(value, append_escaped, text,
                       JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    return text;
}

static char *hash_of(const unsigned char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, text, -1);
    guint8 digest[SHA256_SIZE];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

const char *document_policy(DocumentPlace place)
{
    static char *policies[DOCUMENT_SERVED + 1];
    if (policies[place])
        return policies[place];
    g_autofree char *style_hash = hash_of(style);
    g_autofree char *script_hash = hash_of(script);
    policies[place] = g_strdup_printf(
        "default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; img-src data:; "
        "base-uri 'none'; require-trusted-types-for 'script'; %s",
        style_hash, script_hash,
        place == DOCUMENT_SERVED ? "connect-src 'self'; form-action 'self'" : "form-action 'none'");
    return policies[place];
}

typedef struct {
    const char *name;
    const char *text;
} Blank;

static const char *text_for(const Blank *blanks, Span name)
{
    while (blanks->name && !span_equal(span_of(blanks->name), name))
        blanks++;
    g_assert(blanks->name);
    return blanks->text;
}

/* Replaces each placeholder such as @TITLE@. The text that is put in is not searched for further
 * placeholders. */
static GString *fill_in(const char *form, const Blank *blanks)
{
    GString *html = g_string_new(NULL);
    for (Span rest = span_of(form); rest.data;) {
        const Span fixed = span_cut(&rest, '@');
        g_string_append_len(html, fixed.data, (gssize)fixed.length);
        if (rest.data)
            g_string_append(html, text_for(blanks, span_cut(&rest, '@')));
    }
    return html;
}

static GString *frame_document(const char *view, const char *title, const char *body,
                               const json_t *data, DocumentPlace place)
{
    g_autoptr(GString) json = document_json(data);
    const Blank blanks[] = {
        {"TITLE", title},
        {"BODY", body},
        {"POLICY", document_policy(place)},
        {"STYLE", (const char *)style},
        {"MENU", place == DOCUMENT_SERVED ? (const char *)menu : ""},
        {"VIEW", view},
        {"VERSION", PACKAGE_VERSION},
        {"DATA", json->str},
        {"SCRIPT", (const char *)script},
        {0},
    };
    return fill_in((const char *)frame, blanks);
}

/* The findings are in the HTML, so the script gets no second copy of them. */
static GString *report_document(const json_t *report, DocumentPlace place)
{
    g_autoptr(GString) title = g_string_new(NULL);
    markup_text(&(Markup){.out = title}, "", json_text_at(report, "title"), " · Crawl report");
    g_autoptr(GString) body = report_html(report);
    json_auto_t *charts = json_copy((json_t *)report);
    json_object_del(charts, "checks");
    json_object_del(charts, "observations");
    return frame_document("report", title->str, body->str, charts, place);
}

GString *document_html(const char *view, const json_t *data, DocumentPlace place)
{
    return g_str_equal(view, "report") ? report_document(data, place)
                                       : frame_document(view, "evcrawl", "", data, place);
}
