/* What the links of one page say about the ambiguous ids in them (see url_params.h). A session's id
 * is the same in most links, whatever page they lead to. Content has a different id for each item.
 */
#pragma once

#include "web/link.h"

typedef struct {
    /* The id that at least half of the links within the host carry, to two or more pages; or
     * absent. It points into a link. */
    Span common_id;
    /* Two links differ only in their ids, as in a list of /story?sid=... */
    bool lists_content;
} IdSurvey;

IdSurvey id_survey(const Link *links, size_t count, Span host);
