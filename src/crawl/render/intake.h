/* Keeps pages from being fetched faster than the browser takes them, and from overrunning a budget
 * while they are held: the core counts a page only once it is recorded. */
#pragma once

#include "crawl/parts/job.h"

typedef struct Intake Intake;

/* The crawl owns the result. */
Intake *intake_attach(Crawl *crawl);

/* The job's page has been fetched and is not yet recorded; and now it is. */
void intake_hold(Intake *intake, Job *job);
void intake_release(Intake *intake, const Job *job);
