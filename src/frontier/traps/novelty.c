#include "frontier/traps/novelty.h"

#include "base/decimal.h"
#include "base/memo.h"

#define SLOTS ((size_t)1 << 19)

enum {
    SHINGLE = 8, /* words */
    MAX_WORDS = 20000,
    MAX_ECHOES = 64,
    /* What this many pages have is part of the template. */
    TEMPLATE_PAGES = 8,
    /* Fewer could be a visitor counter and the time that the page took to make. */
    LEAST_FIGURES = 3,
    LEAST_RESULTS = 5,
    DAYS_A_MONTH = 31,
};

struct Novelty {
    Memo counts;  /* a hash of anything seen, to the number of times */
    Memo figures; /* a pattern and a place in its pages, to the number last seen there */
};

/* One page, while it is read. */
typedef struct {
    Novelty *novelty;
    const NoveltyPage *source;
    uint64_t echoes[MAX_ECHOES];
    size_t echo_count;
    size_t words;
    unsigned fresh;  /* passages that no page had */
    unsigned quoted; /* passages that a few pages had */
    uint64_t digest;
} Reading;

Novelty *novelty_new(void)
{
    Novelty *novelty = g_new(Novelty, 1);
    memo_init(&novelty->counts, SLOTS);
    memo_init(&novelty->figures, SLOTS / 8);
    return novelty;
}

void novelty_free(Novelty *novelty)
{
    memo_clear(&novelty->counts);
    memo_clear(&novelty->figures);
    g_free(novelty);
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    return memo_key((Span){(const char *)&more, sizeof more}, hash);
}

/* Returns how often the host had it before. */
static uint64_t count(const Reading *reading, uint64_t hash)
{
    const uint64_t key = mix(reading->source->host, hash);
    uint64_t times = 0;
    memo_get(&reading->novelty->counts, key, &times);
    memo_put(&reading->novelty->counts, key, times + 1);
    return times;
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

/* Removes from `rest`, and returns, its next run of ASCII letters and digits, or of other letters:
 * no space sets a number apart from a Chinese or Japanese sentence. Empty at the end. */
static Span next_word(Span *rest)
{
    const char *text = rest->data;
    size_t start = 0;
    while (start < rest->length && is_ascii(text[start]) && !g_ascii_isalnum(text[start]))
        start++;
    size_t end = start;
    while (end < rest->length &&
           (is_ascii(text[start]) ? g_ascii_isalnum(text[end]) : !is_ascii(text[end])))
        end++;
    const Span word = span_slice(*rest, start, end);
    *rest = span_slice(*rest, end, rest->length);
    return word;
}

static bool has_digit(Span word)
{
    for (size_t i = 0; i < word.length; i++)
        if (g_ascii_isdigit(word.data[i]))
            return true;
    return false;
}

static bool has_capital_inside(Span word)
{
    for (size_t i = 1; i < word.length; i++)
        if (g_ascii_isupper(word.data[i]))
            return true;
    return false;
}

/* The same in any letter case. */
static uint64_t hash_word(Span word)
{
    uint64_t hash = 1;
    for (size_t i = 0; i < word.length; i++)
        hash = hash * UINT64_C(0x100000001b3) + ((unsigned char)word.data[i] | 0x20U);
    return hash;
}

static void add_echoes(Reading *reading, Span text, bool only_tokens)
{
    g_autofree char *plain = g_uri_unescape_segment(text.data, text.data + text.length, NULL);
    Span rest = plain ? span_of(plain) : text;
    for (Span word; reading->echo_count < MAX_ECHOES && (word = next_word(&rest)).length > 0;)
        if (!only_tokens || has_capital_inside(word))
            reading->echoes[reading->echo_count++] = hash_word(word);
}

/* An echo is a word that a page only repeats from its URL, as "otter" at /search?q=otter, and so is
 * nothing new. The words of a plain path do not count, since /birds/heron may say nothing but
 * "Heron". */
static void find_echoes(Reading *reading)
{
    const Url *url = reading->source->url;
    add_echoes(reading, url->host, false);
    add_echoes(reading, url->path, !reading->source->is_grown);
    if (url->query.data)
        add_echoes(reading, url->query, false);
}

static bool is_echo(const Reading *reading, uint64_t word)
{
    for (size_t i = 0; i < reading->echo_count; i++)
        if (reading->echoes[i] == word)
            return true;
    return false;
}

static bool is_part_of_a_date(Span word)
{
    static const char *const days[] = {"monday",   "tuesday", "wednesday", "thursday", "friday",
                                       "saturday", "sunday",  "mon",       "tue",      "wed",
                                       "thu",      "fri",     "sat",       "sun",      NULL};
    return traits_is_month(word) || traits_is_one_of(word, days);
}

/* The last words of a sentence. */
typedef struct {
    uint64_t words[SHINGLE];
    bool is_echo[SHINGLE];
    size_t count; /* since its start */
} Window;

/* A passage is known if it was seen either as it stands, as a search result's excerpt was, or
 * without its echoes, as "Results for otter" was. */
static void note_passage(Reading *reading, const Window *window)
{
    uint64_t whole = 0;
    uint64_t bare = 0;
    for (size_t i = window->count - MIN(window->count, SHINGLE); i < window->count; i++) {
        const uint64_t word = window->words[i % SHINGLE];
        whole = mix(whole, word);
        bare = window->is_echo[i % SHINGLE] ? bare : mix(bare, word);
    }
    if (bare == 0)
        return;
    const uint64_t as_it_stands = count(reading, whole);
    const uint64_t without_echoes = bare == whole ? 0 : count(reading, bare);
    const uint64_t times = MAX(as_it_stands, without_echoes);
    reading->fresh += times == 0;
    reading->quoted += times > 0 && times < TEMPLATE_PAGES;
    reading->digest = mix(reading->digest, bare);
}

static bool is_wording(const Reading *reading, Span word)
{
    return !has_digit(word) && !(reading->source->traits.is_dated && is_part_of_a_date(word));
}

static void read_sentence(Reading *reading, Span sentence)
{
    Window window = {0};
    for (Span word; reading->words < MAX_WORDS && (word = next_word(&sentence)).length > 0;) {
        if (!is_wording(reading, word))
            continue;
        const size_t slot = window.count++ % SHINGLE;
        window.words[slot] = hash_word(word);
        window.is_echo[slot] = is_echo(reading, window.words[slot]);
        reading->words++;
        if (window.count >= SHINGLE)
            note_passage(reading, &window);
    }
    if (window.count < SHINGLE)
        note_passage(reading, &window);
}

static void read_sentences(Reading *reading, Span text)
{
    while (text.data) {
        Span line = span_cut(&text, '\n');
        while (line.data)
            read_sentence(reading, span_cut(&line, '.'));
    }
}

/* A folder listing has nothing but links. They count by single words, since menus and teasers are
 * put together anew for each page. */
static void read_vocabulary(Reading *reading, Span text)
{
    for (Span word; reading->words++ < MAX_WORDS && (word = next_word(&text)).length > 0;) {
        const uint64_t hash = hash_word(word);
        if (!is_wording(reading, word) || is_echo(reading, hash))
            continue;
        reading->fresh += count(reading, ~hash) == 0;
        reading->digest = mix(reading->digest, hash);
    }
}

/* Behind a query or a token, a server can quote its other pages in endless ways: search results,
 * filters, old revisions. There a fair share of the page must be new, and links do not count. */
static bool has_new_wording(Reading *reading)
{
    const NoveltyPage *source = reading->source;
    read_sentences(reading, source->page->title);
    read_sentences(reading, source->page->prose);
    if (source->url->query.data || source->traits.has_token)
        return reading->fresh > 0 && reading->fresh * 3 >= reading->quoted;
    if (source->page->prose.length == 0)
        read_vocabulary(reading, source->page->text);
    for (size_t i = 0; i < source->page->link_count; i++)
        read_vocabulary(reading, source->page->links[i].anchor);
    return reading->fresh > 0;
}

/* Removes from `rest`, and returns, the next number with its punctuation: "1,204.5", "17:54". */
static Span next_number(Span *rest)
{
    Span number = next_word(rest);
    while (number.length > 0 && decimal_value(number) < 0)
        number = next_word(rest);
    while (number.length > 0 && rest->length > 1 && strchr(".,:/-", rest->data[0]) &&
           g_ascii_isdigit(rest->data[1]))
        number.length += 1 + next_word(rest).length;
    return number;
}

static bool is_followed_by_a_server_unit(Span rest)
{
    static const char *const units[] = {"s",  "sec", "secs",    "seconds", "ms",
                                        "kb", "mb",  "queries", NULL};
    return traits_is_one_of(next_word(&rest), units);
}

/* 0 for a time, a date, a day or year of a calendar, and the URL's own number. A number with a
 * fraction weighs double, since counters have none. */
static unsigned weigh_number(const UrlTraits *traits, Span number, Span rest)
{
    const int64_t value = decimal_value(number);
    if (is_followed_by_a_server_unit(rest) || strcspn(number.data, ":/-") < number.length)
        return 0;
    if (value < 0)
        return memchr(number.data, '.', number.length) ? 2 : 1;
    if (traits->is_dated)
        return value > 2 * (int64_t)DAYS_A_MONTH && (value < 1600 || value >= 2500);
    return ABS(value - traits->number) > 1;
}

/* Only the numbers count that differ from those in the same places of the pattern's last page, so
 * a phone number in the footer does not. Only a series has figures: search results and filters
 * show the same prices in ever new orders. */
static bool has_new_figures(const Reading *reading)
{
    const NoveltyPage *source = reading->source;
    const UrlTraits *traits = &source->traits;
    const bool is_filtered = traits->values > (source->is_grown ? 1 : 2);
    if (!traits->is_dated && (traits->number < 0 || is_filtered))
        return false;
    unsigned changed = 0;
    uint64_t all = 0;
    Span rest = source->page->prose;
    Span number;
    for (uint64_t place = 0; place < MAX_WORDS && (number = next_number(&rest)).length > 0;) {
        const unsigned weight = weigh_number(traits, number, rest);
        if (weight == 0)
            continue;
        const uint64_t key = mix(source->pattern, place++);
        const uint64_t hash = memo_key(number, 0);
        uint64_t last = 0;
        memo_get(&reading->novelty->figures, key, &last);
        memo_put(&reading->novelty->figures, key, hash);
        changed += hash != last ? weight : 0;
        all = mix(all, hash);
    }
    return changed >= LEAST_FIGURES && count(reading, all) == 0;
}

static bool is_a_common_name(Span file_name)
{
    static const char *const names[] = {"image",  "photo", "picture", "original", "full", "large",
                                        "medium", "small", "thumb",   "default",  NULL};
    const Span stem = traits_next_word(&file_name);
    return span_is_digits(stem) || traits_is_one_of(stem, names);
}

/* An image is known by its file name, since the rest of its address may hold a session id. The
 * folders count if the name says nothing, as in /files/17/large.jpg. The page's own number counts
 * too: /photo/17 may show /show.php?id=17. */
static uint64_t hash_image(const UrlTraits *traits, Span address)
{
    const bool is_own = traits->number >= 0 && !traits->is_dated && !traits->is_paged &&
                        traits_has_number(address, traits->number);
    Span path = span_cut(&address, '?');
    path = span_cut(&path, ';');
    Span name = {0};
    for (Span rest = path; rest.data;)
        name = span_cut(&rest, '/');
    return memo_key(is_a_common_name(name) ? path : name,
                    is_own ? (uint64_t)traits->number + 1 : 0);
}

static bool has_new_image(const Reading *reading)
{
    const HtmlPage *page = reading->source->page;
    bool any_new = false;
    for (size_t i = 0; i < page->image_count; i++)
        any_new |= count(reading, hash_image(&reading->source->traits, page->images[i])) == 0;
    return any_new;
}

/* Search results quote pages whose text may never have been read. They are told by their links,
 * which differ from search to search. A dictionary at /search?q=otter links to further searches. */
static bool is_search_result(const Reading *reading)
{
    const NoveltyPage *source = reading->source;
    if (!source->traits.search)
        return false;
    const uint64_t searches = count(reading, source->pattern);
    unsigned results = 0;
    for (size_t i = 0; i < MIN(source->page->link_count, MAX_WORDS); i++) {
        const Link *link = &source->page->links[i];
        if (link->kind == LINK_A && link->region == REGION_CONTENT &&
            !span_has_prefix(link->href, SPAN("#")) &&
            !span_contains(link->href, source->traits.search))
            results += 2 * count(reading, memo_key(link->href, source->pattern)) < searches;
    }
    return results >= LEAST_RESULTS;
}

News novelty_read(Novelty *novelty, const NoveltyPage *page)
{
    Reading reading = {.novelty = novelty, .source = page, .digest = page->host};
    if (is_search_result(&reading))
        return (News){0};
    find_echoes(&reading);
    News news = {.wording = has_new_wording(&reading)};
    news.figures = has_new_figures(&reading);
    news.image = has_new_image(&reading);
    news.digest = reading.digest;
    return news;
}
