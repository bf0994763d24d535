/* The resources that name other resources: stylesheets and web app manifests. */
#pragma once

#include "web/mime.h"
#include "web/resources/list.h"

/* A guess by the name alone, such as /theme.css, which saves asking for the type first. */
bool resource_seems_to_name_others(const Url *url);

/* Whether the body of a 2xx response is worth giving to resource_find_others(). */
bool resource_names_others(const Url *url, const MimeType *type);

/* `body` is without its content coding. */
void resource_find_others(const MimeType *type, Span body, ResourceList *list);
