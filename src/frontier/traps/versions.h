/* Recognises the URLs under which wikis and source browsers show the history of a page. */
#pragma once

#include "web/url.h"

typedef struct {
    /* It names a revision: /w?title=Otter&oldid=7, /code/tree/main.c?id=9f86d08. */
    bool is_version;
    /* A hash of the URL without its revision, so equal for a page and all its versions. */
    uint64_t page;
} Version;

Version versions_read(const Url *url);
