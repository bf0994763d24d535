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

void reply_html(ServerRequest *request, int status, GBytes *html)
{
    reply(request, status, "text/html; charset=utf-8", html);
}

void reply_view(ServerRequest *request, int status, const char *view, json_t *data)
{
    if (!reply_wants_json(request)) {
        g_autoptr(GBytes) html = g_string_free_to_bytes(document_html(view, data, DOCUMENT_SERVED));
        reply_html(request, status, html);
        return;
    }
    g_autoptr(GBytes) json = g_string_free_to_bytes(document_json(data));
    json_decref(data);
    reply(request, status, "application/json", json);
}

void reply_error(ServerRequest *request, int status, const char *message)
{
    reply_view(request, status, "error", json_pack("{so}", "error", table_text(span_of(message))));
}

void reply_refusal(ServerRequest *request, int status, const char *message)
{
    g_autoptr(GBytes) text = g_bytes_new(message, strlen(message));
    reply(request, status, "text/plain; charset=utf-8", text);
}
