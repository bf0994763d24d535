#include "frontier/traps/record.h"

#include <glib.h>
#include <math.h>

enum {
    BARREN_FOR_DOUBT = 8,
    BARREN_LIMIT = 600,
    SUSPECT_LIMIT = 250,
    /* One fruitful page takes this many off its pattern's count of barren pages. */
    RELIEF = 50,
    RELIEF_FOR_FILTERS = 2,

    UNINDEXABLE_FOR_DOUBT = 3,
    LEAST_SAMPLE = 8,

    TRUSTED_STREAK = 32,
    TRUSTED_STREAK_OF_QUERIES = 256,
    READ_ONE_IN = 32,
};

Standing record_standing_as_trap(const PatternRecord *record, bool is_suspect)
{
    if (record->barren >= (is_suspect ? SUSPECT_LIMIT : BARREN_LIMIT))
        return STANDING_EXHAUSTED;
    return record->barren >= BARREN_FOR_DOUBT ? STANDING_IN_DOUBT : STANDING_GOOD;
}

/* The more URLs wait, the larger the sample before the rest is skipped: 25 of 300 URLs, 108 of
 * 10,000. */
Standing record_standing_as_sample(const PatternRecord *record, bool is_suspect)
{
    if (record->indexable > 0 || record->unindexable < UNINDEXABLE_FOR_DOUBT)
        return STANDING_GOOD;
    const int64_t sample = LEAST_SAMPLE + (int64_t)sqrt((double)record->postponed);
    return record->unindexable >= (is_suspect ? sample / 2 : sample) ? STANDING_EXHAUSTED
                                                                     : STANDING_IN_DOUBT;
}

bool record_wants_text(const PatternRecord *record, bool has_query)
{
    return record->streak < (has_query ? TRUSTED_STREAK_OF_QUERIES : TRUSTED_STREAK) ||
           record->streak % READ_ONE_IN == 0;
}

void record_note_fruitful(PatternRecord *record, bool combines)
{
    record->barren = MAX(record->barren - (combines ? RELIEF_FOR_FILTERS : RELIEF), 0);
}

void record_note_barren(PatternRecord *record)
{
    record->streak = 0;
    /* It stops at the limit, so that one fruitful page always reopens a pattern. */
    record->barren += record->barren < BARREN_LIMIT;
}

void record_note_lead(PatternRecord *record)
{
    record->barren = MAX(record->barren - RELIEF, 0);
    record->unindexable = -RELIEF;
}
