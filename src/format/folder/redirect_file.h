/* The file _redirects at the top of a built site, which Netlify, Cloudflare Pages and GitLab Pages
 * obey. Where they differ, this follows Netlify.
 *
 *     /old               /new
 *     /news/:year/:name  /blog/:name  302
 *     /shop              https://shop.example/ 301!
 */
#pragma once

#include "web/url.h"

typedef struct RedirectFile RedirectFile;

/* `site` is any URL of the site. A line that cannot be applied is passed over with a warning, as
 * the hosts pass over a bad one. */
RedirectFile *redirect_file_read(const char *path, const Url *site, GError **error);
void redirect_file_free(RedirectFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RedirectFile, redirect_file_free)

/* Returns the status of the first rule that matches, or 0, and puts its destination into `target`
 * as a reference. A URL that has a file is matched only by rules whose status ends in "!". */
int redirect_file_apply(const RedirectFile *file, const Url *url, bool has_file, GString *target);
