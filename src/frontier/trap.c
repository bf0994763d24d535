#include "frontier/trap.h"

enum {
    /* Patience with barren pages. It is less for the shapes that are nearly always traps. */
    BARREN_LIMIT = 600,
    SUSPECT_LIMIT = 250,
    /* Facets or a calendar can be new in one page of a hundred for ever, so there a fruitful page
     * makes up for only this many barren ones. */
    RELIEF = 2,
    /* Once a pattern has been new this often in a row, one page in SAMPLE_EVERY is read. */
    TRUSTED_RUN = 64,
    SAMPLE_EVERY = 32,
    /* Reading text is costly, and most plain patterns never have more pages than this. */
    PLAIN_YOUNG_PAGES = 32,
    SUSPECT_YOUNG_PAGES = 3,
    /* With this many, it is known to hold real pages. */
    PROVEN_RUN = 48,
    HOLLOW_FED_BY_LINKS = 100,
};

/* Whether it went on for long with nothing new but links. */
static bool was_fed_by_links(const TrapRecord *record)
{
    return record->leading >= HOLLOW_FED_BY_LINKS;
}

static bool is_suspect(const PatternShape *shape)
{
    return pattern_combines(shape) || shape->kind == PATTERN_COPIES || shape->any_subdomain ||
           shape->year != 0;
}

bool trap_is_exhausted(const TrapRecord *record, const PatternShape *shape)
{
    return record->barren >=
           (is_suspect(shape) || was_fed_by_links(record) ? SUSPECT_LIMIT : BARREN_LIMIT);
}

bool trap_samples(int64_t run)
{
    return run < TRUSTED_RUN || run % SAMPLE_EVERY == 0;
}

bool trap_wants_text(const TrapRecord *record, const PatternShape *shape)
{
    const bool is_watched = is_suspect(shape) || shape->kind == PATTERN_TOKEN;
    return record->pages >= (is_watched ? SUSPECT_YOUNG_PAGES : PLAIN_YOUNG_PAGES) &&
           trap_samples(record->wordy);
}

Wording trap_wording(const Url *url, const PatternShape *shape)
{
    Wording wording = {.skips_codes = is_suspect(shape)};
    if (pattern_combines(shape))
        wording_ignore(&wording, url_target(url));
    if (shape->any_subdomain)
        wording_ignore(&wording, url->host);
    return wording;
}

bool trap_link_is_hollow(const PatternShape *source, const PatternShape *target,
                         const TrapRecord *target_record)
{
    const bool calendar = source->year && target->year && ABS(source->year - target->year) <= 1;
    const bool companion = source->numbers && source->numbers == target->numbers;
    const bool subdomains = source->any_subdomain && target->any_subdomain;
    return target_record->wordy < PROVEN_RUN &&
           (calendar || companion || subdomains || was_fed_by_links(target_record));
}

bool trap_text_vouches(const PatternShape *source, const PatternShape *target)
{
    if (source->kind == PATTERN_QUERIES)
        return target->values <= source->values + (target->is_paged && !source->is_paged);
    return source->kind != PATTERN_TOKEN;
}

static bool recovers_slowly(const PatternShape *shape)
{
    return pattern_combines(shape) || shape->year ||
           (shape->kind == PATTERN_COPIES && !shape->any_subdomain);
}

void trap_note_page(TrapRecord *record, const PatternShape *shape, Novelty novelty)
{
    record->pages++;
    record->wordy = novelty.text ? record->wordy + 1 : 0;
    record->leading = novelty.text ? 0 : record->leading + (novelty.links || novelty.hollow_links);
    if (novelty.text || novelty.links)
        record->barren = recovers_slowly(shape) ? MAX(record->barren - RELIEF, 0) : 0;
    else
        record->barren += !novelty.is_harmless;
}
