/* The numbers that ranking needs about each searchable page. A common word needs those of every
 * page, so each row of search_page packs many pages into one blob. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* These are also the order of the columns, and of the first ScoreParts. */
typedef enum {
    FIELD_TITLE,
    FIELD_URL,
    FIELD_ANCHORS,
    FIELD_CONTENT,
    FIELD_COUNT,
} SearchField;

/* Shares are stored in millionths, so that rounding errors do not decide between equal pages. */
#define PAGE_FACTS_ONE 1000000.0

/* As many as fill a page of the file. */
#define PAGE_FACTS_IN_A_ROW 250

/* Stored as it stands, little-endian. */
typedef struct {
    UrlId id;
    uint32_t place; /* in the order of URLs */
    uint32_t words[FIELD_COUNT];
    uint32_t link_rank; /* up to PAGE_FACTS_ONE */
    uint32_t type;      /* likewise */
} PageFacts;

/* One row, on its way in or out. Starts zeroed, but for `db`. */
typedef struct {
    Db *db;
    size_t count;
    size_t next;
    PageFacts pages[PAGE_FACTS_IN_A_ROW];
} PageFactsRow;

/* Pages are added by ascending id, and flushed after the last. */
void page_facts_add(PageFactsRow *row, const PageFacts *page);
void page_facts_flush(PageFactsRow *row);

/* The first page from `id` on, or NULL; valid until the next call. The ids asked for ascend. */
const PageFacts *page_facts_seek(PageFactsRow *row, UrlId id);
