/* What each character is to a search, and how it is compared: by Unicode's NFKC_Casefold, then
 * decomposed and without accents. Composed and decomposed text thus fold to the same bytes. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    LETTER_NONE = 1, /* it separates words */
    LETTER_SPACED,   /* a letter or digit of a script that puts spaces around its words */
    LETTER_UNSPACED, /* of one that does not, or that attaches particles as Korean does */
    LETTER_MARK,     /* it belongs to the character before it */
} LetterKind;

typedef struct {
    uint8_t kind;         /* a LetterKind */
    bool is_of_thousands; /* as Han characters and Hangul syllables are, unlike kana or Thai */
    uint8_t length;
    char folded[13];
} Letter;

/* `character` is at most U+10FFFF. */
const Letter *letter_of(gunichar character);
