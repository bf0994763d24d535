#include "frontier/copies.h"

#include "base/hash.h"
#include "frontier/trap.h"
#include "frontier/wording.h"

#define SLOTS ((size_t)1 << 16)

struct Copies {
    Memo originals; /* by site and title or text: an Original */
    Memo doubts;    /* by site: a Doubt */
};

/* Where a title or a text was first seen. */
typedef union {
    struct {
        uint32_t pattern;
        uint16_t host;
        uint16_t copies;
    };
    uint64_t packed;
} Original;

/* Kept from the first title that a site repeats. */
typedef union {
    struct {
        uint32_t run;       /* of pages that shared a title, and whose text showed no copy */
        bool last_had_twin; /* in its title */
    };
    uint64_t packed;
} Doubt;

Copies *copies_new(void)
{
    Copies *copies = g_new(Copies, 1);
    memo_init(&copies->originals, SLOTS);
    memo_init(&copies->doubts, SLOTS);
    return copies;
}

void copies_free(Copies *copies)
{
    memo_clear(&copies->originals);
    memo_clear(&copies->doubts);
    g_free(copies);
}

CopyPlace copies_place(const Url *url, const PatternShape *shape, Span pattern)
{
    const bool has_pattern = shape->kind != PATTERN_NONE && shape->kind != PATTERN_COPIES;
    Span rest = pattern;
    return (CopyPlace){
        .site = memo_key(span_cut(&rest, '/'), hash_secret()),
        .host = (uint32_t)memo_key(url->host, hash_secret()),
        .pattern = (uint32_t)memo_key(has_pattern ? pattern : url->text, shape->codes),
    };
}

static void note_doubt(Copies *copies, const CopyPlace *place, bool shares_title, bool text_told)
{
    Doubt doubt;
    if (!memo_get(&copies->doubts, place->site, &doubt.packed) && !shares_title)
        return;
    doubt.run = text_told ? 0 : doubt.run + shares_title;
    doubt.last_had_twin = shares_title;
    memo_put(&copies->doubts, place->site, doubt.packed);
}

bool copies_wants_text(const Copies *copies, const CopyPlace *place)
{
    Doubt doubt;
    return memo_get(&copies->doubts, place->site, &doubt.packed) && doubt.last_had_twin &&
           trap_samples(doubt.run);
}

static Copy note_digest(Copies *copies, const CopyPlace *place, uint64_t digest)
{
    const uint64_t key = memo_key((Span){(const char *)&digest, sizeof digest}, place->site);
    const Original here = {.pattern = place->pattern, .host = (uint16_t)place->host};
    Original original;
    if (!memo_get(&copies->originals, key, &original.packed)) {
        memo_put(&copies->originals, key, here.packed);
        return (Copy){0};
    }
    if (original.pattern == here.pattern && original.host == here.host)
        return (Copy){0};
    original.copies += original.copies < UINT16_MAX;
    memo_put(&copies->originals, key, original.packed);
    return (Copy){original.copies, original.host != here.host};
}

Copy copies_note(Copies *copies, const CopyPlace *place, const Url *url, const PatternShape *shape,
                 const HtmlPage *page)
{
    Wording wording = {.skips_codes = true};
    if (shape->any_subdomain)
        wording_ignore(&wording, url->host);
    /* The pages of an index share their title, but hardly their number of links. Those of a comic
     * or an album may differ in nothing but a picture. */
    const uint64_t title =
        wording_digest(&wording, page->title, page->link_count ^ page->images_digest);
    const bool shares_title = note_digest(copies, place, title).number > 0;

    Copy copy = note_digest(copies, place, page->text_digest ^ page->images_digest);
    const bool asks_text = !copy.number && page->text.data && copies_wants_text(copies, place);
    if (asks_text) {
        wording_ignore_mixed_case(&wording, url->path);
        copy = note_digest(copies, place, wording_digest(&wording, page->text, ~title));
    }
    note_doubt(copies, place, shares_title, asks_text && copy.number > 0);
    return copy;
}
