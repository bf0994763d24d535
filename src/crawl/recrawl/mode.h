/* What `recrawl` adds to a resume. */
#pragma once

enum {
    RECRAWL_DUE = 1 << 0,             /* visit again what is due */
    RECRAWL_ALL = 1 << 1,             /* and, first, everything */
    RECRAWL_FOREVER = 1 << 2,         /* and what falls due later; the crawl is never done */
    RECRAWL_ACCEPTS_OUTAGES = 1 << 3, /* hold back no response as part of an outage */
};
