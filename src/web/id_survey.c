#include "web/id_survey.h"

#include "base/hash.h"
#include "base/memo.h"
#include "web/url_params.h"

#define SLOTS ((size_t)1 << 16)

/* Where a page lists content, such as a forum's posts that quote links with old session ids, the
 * common id must lead to this many pages. */
enum {
    LEAST_PAGES = 2,
    LEAST_PAGES_BESIDE_CONTENT = 5
};

typedef struct {
    Memo first_ids; /* by the rest of the link */
    Memo links;     /* counts, by id */
    Memo pages;     /* likewise, of distinct links */
    uint64_t most_links;
    IdSurvey result;
} Counts;

static bool stays_within(Span href, Span host)
{
    if (href.length == 0 || href.data[0] == '#')
        return false;
    Span rest = href;
    const Span start = span_cut(&rest, '/');
    const bool is_absolute = span_has_prefix(href, SPAN("//")) ||
                             (span_contains(start, ":") && !span_contains(start, "?"));
    return !is_absolute || memmem(href.data, href.length, host.data, host.length);
}

static uint64_t increment(Memo *memo, uint64_t key)
{
    uint64_t count = 0;
    count = memo_get(memo, key, &count) ? count + 1 : 1;
    memo_put(memo, key, count);
    return count;
}

static void count_link(Counts *counts, Span href, Span id)
{
    const size_t start = (size_t)(id.data - href.data);
    Span after = span_slice(href, start + id.length, href.length);
    const uint64_t page =
        memo_key(span_cut(&after, '#'), memo_key(span_slice(href, 0, start), hash_secret()));
    const uint64_t key = memo_key(id, hash_secret());
    uint64_t first = 0;
    if (memo_get(&counts->first_ids, page, &first)) {
        counts->result.lists_content |= first != key;
    } else {
        memo_put(&counts->first_ids, page, key);
        increment(&counts->pages, key);
    }
    const uint64_t links = increment(&counts->links, key);
    if (links > counts->most_links) {
        counts->most_links = links;
        counts->result.common_id = id;
    }
}

static bool is_common(const Counts *counts, size_t links_within)
{
    uint64_t pages = 0;
    return counts->most_links * 2 >= links_within && counts->most_links > 0 &&
           memo_get(&counts->pages, memo_key(counts->result.common_id, hash_secret()), &pages) &&
           pages >= (counts->result.lists_content ? LEAST_PAGES_BESIDE_CONTENT : LEAST_PAGES);
}

IdSurvey id_survey(const Link *links, size_t count, Span host)
{
    Counts counts = {0};
    Memo *const memos[] = {&counts.first_ids, &counts.links, &counts.pages};
    for (size_t i = 0; i < G_N_ELEMENTS(memos); i++)
        memo_init(memos[i], SLOTS);
    size_t links_within = 0;
    for (size_t i = 0; i < count; i++) {
        const Link *link = &links[i];
        if (link->kind != LINK_A || !stays_within(link->href, host))
            continue;
        links_within++;
        const AmbiguousId id = url_ambiguous_id(link->href);
        if (id.value.data)
            count_link(&counts, link->href, id.value);
    }
    if (!is_common(&counts, links_within))
        counts.result.common_id = (Span){0};
    for (size_t i = 0; i < G_N_ELEMENTS(memos); i++)
        memo_clear(memos[i]);
    return counts.result;
}
