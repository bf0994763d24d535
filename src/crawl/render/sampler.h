/* For --render auto: learns which kinds of page gain by rendering. Pages are of one kind if they
 * share an origin, a first folder and a number of folders, as /shop/a/1 and /shop/b/2 do. */
#pragma once

#include "web/url.h"

typedef struct Sampler Sampler;

Sampler *sampler_new(void);
void sampler_free(Sampler *sampler);

/* Whether pages of this kind have gained lately, or have yet to be tried. `body` is the page as the
 * server sent it. */
bool sampler_expects_gain(Sampler *sampler, const Url *url, Span body);

/* Counts a page that is not expected to gain. True now and then, to check that again. */
bool sampler_rechecks(Sampler *sampler, const Url *url);

void sampler_learn(Sampler *sampler, const Url *url, Span body, bool has_gained);
