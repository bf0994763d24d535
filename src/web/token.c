#include "web/token.h"

#include "web/name_words.h"

enum {
    MIN_CHECKSUM_LENGTH = 6,
    MIN_HEX_LENGTH = 10,
    MIN_RANDOM_LENGTH = 16,
    MIN_RANDOM_CHANGES = 5
};

static const char *const token_parts[] = {"nonce", "token", "csrf", "xsrf", "forgery", NULL};

static const char token_names[] =
    " sesskey sessionkey sectok formkey formhash authkey postkey mypostkey securitykey secret"
    " signature hmac otp crumb tok ";

/* These also have harmless uses, as in ?key=colour, so the value decides. */
static const char checksum_words[] = " hash key sig auth check checksum security verify ";

static const char paging_words[] =
    " page pagetoken paging pagination next nexttoken prev previous cursor continue continuation"
    " continuationtoken after before offset start skip skiptoken marker scroll since resumption ";

/* Names whose value picks what is shown. So does any name that ends in "id". */
static const char selecting_words[] =
    " ids v ver version rev revision h hb commit sha ref slug sku q s query search tag title name"
    " article story doc document file image item product video topic category ";

static bool has_listed_word(const char *list, char *const *words)
{
    for (; *words; words++)
        if (word_is_listed(list, span_of(*words)))
            return true;
    return false;
}

static bool is_hex(Span text, size_t least)
{
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isxdigit(text.data[i]))
            return false;
    return text.length >= least;
}

static int kind_of_character(char c)
{
    return g_ascii_isdigit(c) ? 1 : g_ascii_islower(c) ? 2 : 3;
}

/* Whether a long run of letters and digits changes often between small letters, capitals and
 * digits. A capital that starts a word, as in "GettingStartedWithGit", is no change. */
static bool has_random_run(Span text)
{
    size_t length = 0;
    size_t changes = 0;
    bool has_digit = false;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (!g_ascii_isalnum(c)) {
            length = changes = 0;
            continue;
        }
        const bool starts_word =
            length > 0 && g_ascii_isupper(text.data[i - 1]) && g_ascii_islower(c);
        changes += length > 0 && !starts_word &&
                   kind_of_character(c) != kind_of_character(text.data[i - 1]);
        has_digit |= g_ascii_isdigit(c);
        if (++length >= MIN_RANDOM_LENGTH && changes >= MIN_RANDOM_CHANGES && has_digit)
            return true;
    }
    return false;
}

/* A plain number is an id or a time. */
static bool is_random(Span text)
{
    return (is_hex(text, MIN_HEX_LENGTH) && !span_is_digits(text)) || has_random_run(text);
}

static bool names_a_token(const char *joined)
{
    /* A French advertisement. */
    if (strstr(joined, "annonce"))
        return false;
    for (const char *const *part = token_parts; *part; part++)
        if (strstr(joined, *part))
            return true;
    return word_is_listed(token_names, span_of(joined));
}

TokenKind token_kind(Span name, Span value)
{
    if (name.length >= MIN_RANDOM_LENGTH && is_hex(name, 0) && !span_is_digits(name))
        return TOKEN_CERTAIN;
    if (value.length == 0)
        return TOKEN_NONE;
    g_auto(GStrv) words = name_words(name);
    g_autofree char *joined = g_strjoinv("", words);
    const bool is_for_forgery = strstr(joined, "nonce") || strstr(joined, "srf");
    if (has_listed_word(paging_words, words) && !is_for_forgery)
        return TOKEN_NONE;
    if (names_a_token(joined) || (has_listed_word(checksum_words, words) &&
                                  (is_hex(value, MIN_CHECKSUM_LENGTH) || is_random(value))))
        return TOKEN_CERTAIN;
    const bool selects = g_str_has_suffix(joined, "id") || has_listed_word(selecting_words, words);
    return !selects && is_random(value) ? TOKEN_POSSIBLE : TOKEN_NONE;
}
