/* Whether a screen reader has anything to say for an element. Styles are not known here, so text
 * that they hide or add does not count as such. */
#pragma once

#include "web/html/document.h"

/* It, or something inside it, has text, an alt, a title or an ARIA label. */
bool accessible_name_exists(const Node *element);

/* It is marked hidden, aria-hidden or purely presentational, and so needs no name. */
bool accessible_name_is_waived(const Node *element);
