#include "store/link_list.h"

enum {
    REGION_SHIFT = 3,
    NOFOLLOW_SHIFT = 6,
    FLAG_BITS = 7,
    MAX_DIGITS = 19,
    MAX_TARGET_BITS = 32
};

static uint64_t pack(const StoredLink *link, unsigned target_bits)
{
    const uint64_t ids = (uint64_t)link->anchor_id << target_bits | link->target;
    return ids << FLAG_BITS | (unsigned)link->nofollow << NOFOLLOW_SHIFT |
           (unsigned)link->region << REGION_SHIFT | link->kind;
}

static StoredLink unpack(uint64_t packed, unsigned target_bits)
{
    const uint64_t ids = packed >> FLAG_BITS;
    return (StoredLink){
        .target = (UrlId)(ids & ((UINT64_C(1) << target_bits) - 1)),
        .anchor_id = (AnchorId)(ids >> target_bits),
        .kind = MIN(packed & 7, LINK_ASSET),
        .region = MIN(packed >> REGION_SHIFT & 7, REGION_ASIDE),
        .nofollow = packed >> NOFOLLOW_SHIFT & 1,
    };
}

typedef char FourDigits[4];

static const FourDigits *digit_table(void)
{
    static FourDigits table[10000];
    if (table[0][0] == '\0')
        for (unsigned n = 0; n < G_N_ELEMENTS(table); n++)
            for (unsigned place = 4, rest = n; place-- > 0; rest /= 10)
                table[n][place] = (char)('0' + rest % 10);
    return (const FourDigits *)table;
}

/* Writes `number` so that it ends just before `end`, and returns its start. Up to three bytes
 * before that are overwritten too. printf would cost as much as parsing the page. */
static char *prepend_number(char *end, uint64_t number, const FourDigits *digits)
{
    for (; number >= 10000; number /= 10000) {
        end -= 4;
        memcpy(end, digits[number % 10000], 4);
    }
    memcpy(end - 4, digits[number], 4);
    return end - 1 - (number >= 10) - (number >= 100) - (number >= 1000);
}

static UrlId other_canonical(UrlId source, const StoredLink *links, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (links[i].kind == LINK_CANONICAL && links[i].target != source)
            return links[i].target;
    return 0;
}

void link_list_write(Db *db, UrlId source, const StoredLink *links, size_t count, GString *scratch)
{
    if (count == 0) {
        db_run(db, "DELETE FROM link_list WHERE id = ?", DB_ARGS(DB_INT(source)));
        return;
    }
    UrlId all_targets = 0;
    for (size_t i = 0; i < count; i++)
        all_targets |= links[i].target;
    const unsigned target_bits = g_bit_storage(all_targets);

    g_string_set_size(scratch, (count + 1) * (MAX_DIGITS + 1));
    char *const end = scratch->str + scratch->len;
    char *start = end;
    const FourDigits *digits = digit_table();
    for (size_t i = count; i-- > 0;) {
        *--start = ',';
        start = prepend_number(start, pack(&links[i], target_bits), digits);
    }
    *--start = '[';
    end[-1] = ']';

    const Span text = {start, (size_t)(end - start)};
    const UrlId canonical = other_canonical(source, links, count);
    db_run(db, "REPLACE INTO link_list VALUES (?, ?, ?, ?)",
           DB_ARGS(DB_INT(source), DB_INT(target_bits), DB_INT_OR_NULL(canonical), DB_SPAN(text)));
}

/* Takes the digits at `*at`, up to eight at a time: one at a time, they would be most of the cost
 * of every pass over the graph. */
static uint64_t take_number(Span text, size_t *at)
{
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    uint64_t number = 0;
    for (unsigned count = 8; count == 8; *at += count) {
        uint64_t word = 0;
        if (text.length - *at >= sizeof word)
            memcpy(&word, text.data + *at, sizeof word);
        else
            memcpy(&word, text.data + *at, text.length - *at);
        word = GUINT64_FROM_LE(word) ^ UINT64_C(0x3030303030303030);
        const uint64_t others = word & UINT64_C(0xF0F0F0F0F0F0F0F0);
        count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        if (count == 0)
            break;
        /* Neighbours join into pairs, pairs into fours, and fours into the whole. */
        word <<= 64 - 8 * count;
        word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
        word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
        number = number * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
    }
    return number;
}

void link_list_unpack(int64_t target_bits, Span text, GArray *links)
{
    const unsigned bits = (unsigned)CLAMP(target_bits, 1, MAX_TARGET_BITS);
    /* Each link takes at least a digit and a separator. */
    g_array_set_size(links, (guint)(text.length / 2));
    guint count = 0;
    for (size_t at = 1; at + 1 < text.length; at++) {
        const size_t start = at;
        const uint64_t packed = take_number(text, &at);
        if (at > start)
            g_array_index(links, StoredLink, count++) = unpack(packed, bits);
    }
    g_array_set_size(links, count);
}

void link_list_read(Db *db, UrlId source, GArray *links)
{
    g_autoptr(DbRows) rows = db_query(db, "SELECT target_bits, links FROM link_list WHERE id = ?",
                                      DB_ARGS(DB_INT(source)));
    g_array_set_size(links, 0);
    if (db_next(db, rows))
        link_list_unpack(db_int(rows, 0), db_text(rows, 1), links);
}

UrlId link_list_read_next(Db *db, UrlId after, GArray *links)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT id, target_bits, links FROM link_list WHERE id > ? ORDER BY id",
                 DB_ARGS(DB_INT(after)));
    if (!db_next(db, rows))
        return 0;
    link_list_unpack(db_int(rows, 1), db_text(rows, 2), links);
    return (UrlId)db_int(rows, 0);
}

void link_list_each(Db *db, LinkListFn *visit, void *user)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT id, target_bits, links FROM link_list ORDER BY id", DB_NO_ARGS);
    while (db_next(db, rows)) {
        link_list_unpack(db_int(rows, 1), db_text(rows, 2), links);
        visit((UrlId)db_int(rows, 0), links, user);
    }
}
