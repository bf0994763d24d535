#include "web/date.h"

#include "base/decimal.h"

#include <time.h>

#define MAX_SECONDS INT64_C(1000000000000)
#define UNSET (-1)

typedef struct {
    int year, month, day; /* the month counts from 1 */
    int hour, minute, second;
} DateParts;

/* Removes a run of `least` to `most` digits. UNSET, removing nothing, for any other run. */
static int take_number(Span *rest, size_t least, size_t most)
{
    Span after = *rest;
    int64_t number = 0;
    const size_t count = decimal_take(&after, &number);
    if (count < least || count > most)
        return UNSET;
    *rest = after;
    return (int)number;
}

static bool take_char(Span *rest, char c)
{
    if (rest->length == 0 || rest->data[0] != c)
        return false;
    *rest = span_slice(*rest, 1, rest->length);
    return true;
}

static bool take_time(Span *rest, bool seconds_optional, DateParts *parts)
{
    const int hour = take_number(rest, 1, 2);
    const int minute = hour != UNSET && take_char(rest, ':') ? take_number(rest, 1, 2) : UNSET;
    if (minute == UNSET)
        return false;
    int second = seconds_optional ? 0 : UNSET;
    if (take_char(rest, ':'))
        second = take_number(rest, 1, 2);
    if (second == UNSET)
        return false;
    parts->hour = hour;
    parts->minute = minute;
    parts->second = second;
    return true;
}

static bool to_moment(const DateParts *parts, Usec *moment)
{
    if (parts->year < 1601 || parts->month < 1 || parts->month > 12 || parts->day < 1 ||
        parts->day > g_date_get_days_in_month((GDateMonth)parts->month, (GDateYear)parts->year) ||
        parts->hour < 0 || parts->hour > 23 || parts->minute > 59 || parts->second > 59)
        return false;
    struct tm day = {
        .tm_year = parts->year - 1900, .tm_mon = parts->month - 1, .tm_mday = parts->day};
    *moment = SECONDS(timegm(&day)) + HOURS(parts->hour) + MINUTES(parts->minute) +
              SECONDS(parts->second);
    return true;
}

/* "+0200", "-05:30" or "+02", at the start of `text`; 0 for anything else. */
static Usec numeric_offset(Span text)
{
    const bool behind = take_char(&text, '-');
    if (!behind && !take_char(&text, '+'))
        return 0;
    int hhmm = take_number(&text, 4, 4);
    if (hhmm == UNSET) {
        const int hours = take_number(&text, 1, 2);
        const int minutes = take_char(&text, ':') ? take_number(&text, 2, 2) : 0;
        hhmm = hours == UNSET || minutes == UNSET ? 0 : hours * 100 + minutes;
    }
    const Usec offset = HOURS(hhmm / 100) + MINUTES(hhmm % 100);
    return behind ? -offset : offset;
}

/* How far ahead of GMT the zone in the last word is. */
static Usec zone_offset(Span text)
{
    static const struct {
        char name[4];
        int hours;
    } zones[] = {{"GMT", 0},  {"UTC", 0},  {"EDT", -4}, {"EST", -5}, {"CDT", -5},
                 {"CST", -6}, {"MDT", -6}, {"MST", -7}, {"PDT", -7}, {"PST", -8}};
    text = span_trim(text);
    size_t start = text.length;
    while (start > 0 && !g_ascii_isspace(text.data[start - 1]))
        start--;
    if (start == text.length)
        return 0;
    const Span word = span_slice(text, start, text.length);
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++)
        if (span_has_prefix(word, span_of(zones[i].name)))
            return HOURS(zones[i].hours) + numeric_offset(span_slice(word, 3, word.length));
    return numeric_offset(word);
}

static bool is_delimiter(char c)
{
    return c == '\t' || c == ' ' || (g_ascii_ispunct(c) && c != ':');
}

static int month_named(Span token)
{
    static const char names[12][4] = {"jan", "feb", "mar", "apr", "may", "jun",
                                      "jul", "aug", "sep", "oct", "nov", "dec"};
    for (int i = 0; i < 12 && token.length >= 3; i++)
        if (g_ascii_strncasecmp(token.data, names[i], 3) == 0)
            return i + 1;
    return UNSET;
}

static bool fill(int *part, int value)
{
    if (*part != UNSET || value == UNSET)
        return false;
    *part = value;
    return true;
}

/* A token is tried as each part of a date in turn, and fills the first that it fits and that is
 * still missing. */
static void read_token(Span token, bool seconds_optional, DateParts *parts)
{
    Span time = token;
    Span day = token;
    if ((parts->hour == UNSET && take_time(&time, seconds_optional, parts)) ||
        fill(&parts->day, take_number(&day, 1, 2)) || fill(&parts->month, month_named(token)))
        return;
    fill(&parts->year, take_number(&token, 2, 4));
}

static bool parse_tokens(Span text, bool seconds_optional, Usec *moment)
{
    DateParts parts = {UNSET, UNSET, UNSET, UNSET, UNSET, UNSET};
    for (size_t start = 0, end = 0; start < text.length; start = ++end) {
        while (end < text.length && !is_delimiter(text.data[end]))
            end++;
        read_token(span_slice(text, start, end), seconds_optional, &parts);
    }
    if (parts.year != UNSET && parts.year < 100)
        parts.year += parts.year < 70 ? 2000 : 1900;
    return to_moment(&parts, moment);
}

bool date_parse_cookie(Span text, Usec *moment)
{
    return parse_tokens(text, false, moment);
}

bool date_parse_message(Span text, Usec *moment)
{
    if (!parse_tokens(text, true, moment))
        return false;
    *moment -= zone_offset(text);
    return true;
}

bool date_parse_w3c(Span text, Usec *moment)
{
    Span rest = span_trim(text);
    DateParts parts = {.year = take_number(&rest, 4, 4), .month = 1, .day = 1};
    if (take_char(&rest, '-'))
        parts.month = take_number(&rest, 1, 2);
    if (take_char(&rest, '-'))
        parts.day = take_number(&rest, 1, 2);
    if ((take_char(&rest, 'T') || take_char(&rest, ' ')) && !take_time(&rest, true, &parts))
        return false;
    Usec fraction = 0;
    if (span_has_prefix(rest, SPAN(".")))
        date_take_seconds(&rest, &fraction);
    if (!to_moment(&parts, moment))
        return false;
    *moment += fraction - zone_offset(rest);
    return true;
}

bool date_take_seconds(Span *rest, Usec *duration)
{
    const Span text = *rest;
    Span after = text;
    int64_t seconds = 0;
    size_t at = decimal_take(&after, &seconds);
    Usec total = SECONDS(MIN(seconds, MAX_SECONDS));
    if (at + 1 < text.length && text.data[at] == '.' && g_ascii_isdigit(text.data[at + 1])) {
        Usec place = SECONDS(1);
        for (at++; at < text.length && g_ascii_isdigit(text.data[at]); at++) {
            place /= 10;
            total += place * (text.data[at] - '0');
        }
    }
    if (at == 0)
        return false;
    *duration = total;
    *rest = span_slice(text, at, text.length);
    return true;
}
