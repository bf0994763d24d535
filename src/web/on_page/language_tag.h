/* Whether a language is named in a way that programs understand. */
#pragma once

#include "base/span.h"

/* For the lang attribute: a tag of BCP 47, as far as its shape and ISO 639-1 tell. "de-CH-1996" and
 * "fil" pass; "en_US", "english" and "jp" do not. */
bool language_tag_is_valid(Span tag);

/* For hreflang: "x-default", or such a tag whose region, if any, is in ISO 3166. "en-UK" fails. */
bool language_tag_is_hreflang(Span tag);
