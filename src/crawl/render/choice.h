/* Decides which pages go to the browser. */
#pragma once

#include "crawl/parts/job.h"
#include "crawl/render/sampler.h"
#include "web/html/html.h"

typedef enum {
    CHOICE_NO,
    CHOICE_SAMPLE, /* if its kind is still expected to gain when its turn comes */
    CHOICE_CHECK,  /* the rendered document counts only if it has gained, as a sample's does */
    CHOICE_YES,
} Choice;

typedef struct {
    const Settings *settings;
    Db *db;
    Sampler *sampler;
    HtmlReader *reader;
} Chooser;

/* `body` is that of a whole HTML page, decoded. `charset` is that of its Content-Type, or NULL. */
Choice choice_make(const Chooser *chooser, const Job *job, Span body, const Charset *charset);
