#include "run/serve/reply.h"

#include "format/browser/document.h"
#include "format/browser/table.h"

static void reply(ServerRequest *request, int status, const char *type, GBytes *body)
{
    /* A policy inside a document cannot forbid framing. */
    g_autofree char *policy =
        g_strconcat(document_policy(DOCUMENT_SERVED), "; frame-ancestors 'none'", NULL);
    server_add_header(request, "Content-Security-Policy", policy);
    server_add_header(request, "Cross-Origin-Resource-Policy", "same-origin");
    server_add_header(request, "Cross-Origin-Opener-Policy", "same-origin");
    server_add_header(request, "X-Content-Type-Options", "nosniff");
    server_add_header(request, "Referrer-Policy", "no-referrer");
    server_add_header(request, "Cache-Control", "no-store");
    server_reply(request, status, type, body);
}

bool reply_wants_json(ServerRequest *request)
{
    return g_str_has_prefix(server_request_path(request), API_PREFIX "/");
}

void reply_view(ServerRequest *request, int status, const char *view, const json_t *data)
{
    const bool as_json = reply_wants_json(request);
    g_autoptr(GBytes) body = g_string_free_to_bytes(
        as_json ? document_json(data) : document_html(view, data, DOCUMENT_SERVED));
    reply(request, status, as_json ? "application/json" : "text/html; charset=utf-8", body);
}

void reply_error(ServerRequest *request, int status, const char *message)
{
    json_auto_t *data = json_pack("{so}", "error", table_text(span_of(message)));
    reply_view(request, status, "error", data);
}

void reply_refusal(ServerRequest *request, int status, const char *message)
{
    g_autoptr(GBytes) text = g_bytes_new(message, strlen(message));
    reply(request, status, "text/plain; charset=utf-8", text);
}
