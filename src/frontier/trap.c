#include "frontier/trap.h"

#include "base/memo.h"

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
    MAX_URL_WORDS = 64,
};

/* Whether it went on for long with nothing new but links. */
static bool was_fed_by_links(const TrapRecord *record)
{
    return record->leading >= HOLLOW_FED_BY_LINKS;
}

static bool is_suspect(const PatternShape *shape)
{
    return pattern_combines(shape) || shape->any_subdomain || shape->year != 0;
}

bool trap_is_exhausted(const TrapRecord *record, const PatternShape *shape)
{
    return record->barren >=
           (is_suspect(shape) || was_fed_by_links(record) ? SUSPECT_LIMIT : BARREN_LIMIT);
}

bool trap_wants_text(const TrapRecord *record, const PatternShape *shape)
{
    return record->pages >= (is_suspect(shape) || shape->kind == PATTERN_TOKEN
                                 ? SUSPECT_YOUNG_PAGES
                                 : PLAIN_YOUNG_PAGES) &&
           (record->wordy < TRUSTED_RUN || record->wordy % SAMPLE_EVERY == 0);
}

static bool is_letter(char c)
{
    return g_ascii_isalpha(c) || (unsigned char)c >= 0x80;
}

static size_t skip_other_than_words(Span text, size_t at)
{
    while (at < text.length && !is_letter(text.data[at]))
        at++;
    return at;
}

static bool touches_a_digit(Span text, size_t start, size_t end)
{
    return (start > 0 && g_ascii_isdigit(text.data[start - 1])) ||
           (end < text.length && g_ascii_isdigit(text.data[end]));
}

/* The next run of letters from `*at` on; empty at the end of the text. With `skip_codes`, the
 * letters of a request id or the like are passed over. */
static Span next_word(Span text, size_t *at, bool skip_codes)
{
    for (;;) {
        const size_t start = skip_other_than_words(text, *at);
        for (*at = start; *at < text.length && is_letter(text.data[*at]);)
            ++*at;
        if (*at == start)
            return (Span){0};
        if (!skip_codes || !touches_a_digit(text, start, *at))
            return span_slice(text, start, *at);
    }
}

typedef struct {
    Span words[MAX_URL_WORDS];
    size_t count;
} Echoes;

static bool is_echo(const Echoes *echoes, Span word)
{
    for (size_t i = 0; i < echoes->count; i++)
        if (span_equal_nocase(echoes->words[i], word))
            return true;
    return false;
}

static void collect_echoes(Echoes *echoes, Span text)
{
    size_t at = 0;
    for (Span word; (word = next_word(text, &at, false)).length > 0;)
        if (echoes->count < MAX_URL_WORDS && !is_echo(echoes, word))
            echoes->words[echoes->count++] = word;
}

uint64_t trap_text_digest(Span text, const Url *url, const PatternShape *shape, uint64_t seed)
{
    Echoes echoes = {0};
    if (pattern_combines(shape))
        collect_echoes(&echoes, url_target(url));
    if (shape->any_subdomain)
        collect_echoes(&echoes, url->host);
    size_t at = 0;
    for (Span word; (word = next_word(text, &at, is_suspect(shape))).length > 0;)
        if (!is_echo(&echoes, word))
            seed = memo_key(word, seed);
    return seed;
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
        return target->values <= source->values;
    return source->kind != PATTERN_TOKEN;
}

void trap_note_page(TrapRecord *record, const PatternShape *shape, Novelty novelty)
{
    record->pages++;
    record->wordy = novelty.text ? record->wordy + 1 : 0;
    record->wordless = novelty.text ? 0 : record->wordless + 1;
    record->leading = novelty.text ? 0 : record->leading + (novelty.links || novelty.hollow_links);
    if (!novelty.text && !novelty.links)
        record->barren++;
    else
        record->barren =
            pattern_combines(shape) || shape->year ? MAX(record->barren - RELIEF, 0) : 0;
}
