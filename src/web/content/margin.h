/* A page's margin: what is not its main content. The model may keep a host's slogan on one page in
 * ten, where there is little else. The margins of the other nine show that it is a part of the
 * template. */
#pragma once

#include "web/content/layout.h"

/* Appends the template_hash() of each block or list that is not kept, as template_sample_add()
 * wants them. */
void margin_of(const Layout *layout, const bool *kept, GString *hashes);
