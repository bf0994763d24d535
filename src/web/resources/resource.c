#include "web/resources/resource.h"

#include "web/resources/css.h"

#include <jansson.h>

/* Its tree takes many times as much memory. Real manifests have a few kilobytes. */
#define MAX_MANIFEST_BYTES ((size_t)1 << 20)

static bool is_stylesheet(const MimeType *type)
{
    return g_str_equal(type->essence, "text/css");
}

static bool has_manifest_name(const Url *url)
{
    return span_has_suffix(url->path, SPAN(".webmanifest")) ||
           span_has_suffix(url->path, SPAN("manifest.json"));
}

bool resource_seems_to_name_others(const Url *url)
{
    return span_has_suffix(url->path, SPAN(".css")) || has_manifest_name(url);
}

/* Browsers take a manifest of any type, and many servers know none for .webmanifest. */
bool resource_names_others(const Url *url, const MimeType *type)
{
    return is_stylesheet(type) || g_str_equal(type->essence, "application/manifest+json") ||
           (has_manifest_name(url) && !strstr(type->essence, "html"));
}

/* jansson gives NULL or 0 for a value of another type, so any JSON is safe here. */
static void add_images(const json_t *images, ResourceList *list)
{
    for (size_t i = 0; i < json_array_size(images); i++) {
        const json_t *source = json_object_get(json_array_get(images, i), "src");
        resource_list_add(list, span_of(json_string_value(source)));
    }
}

static void read_manifest(Span body, ResourceList *list)
{
    if (body.length > MAX_MANIFEST_BYTES) {
        list->is_cut = true;
        return;
    }
    const Span bom = SPAN("\xEF\xBB\xBF");
    if (span_has_prefix(body, bom))
        body = span_slice(body, bom.length, body.length);
    json_t *manifest = json_loadb(body.data, body.length, JSON_DECODE_INT_AS_REAL, NULL);
    add_images(json_object_get(manifest, "icons"), list);
    add_images(json_object_get(manifest, "screenshots"), list);
    const json_t *shortcuts = json_object_get(manifest, "shortcuts");
    for (size_t i = 0; i < json_array_size(shortcuts); i++)
        add_images(json_object_get(json_array_get(shortcuts, i), "icons"), list);
    json_decref(manifest);
}

void resource_find_others(const MimeType *type, Span body, ResourceList *list)
{
    if (is_stylesheet(type))
        css_find_resources_in_bytes(body, type->charset, list);
    else
        read_manifest(body, list);
}
