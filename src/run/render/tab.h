/* One tab of the browser, which renders one page at a time. Its storage is its own, and is thrown
 * away with it before a page of another origin. */
#pragma once

#include "crawl/render/rendering.h"
#include "net/devtools.h"

typedef struct Tab Tab;

/* All are borrowed. Nothing is opened until there is a page. */
Tab *tab_new(DevTools *devtools, Rendering *rendering, const Settings *settings);

/* Returns the page that it was rendering, unfinished, or NULL. */
RenderTask *tab_free(Tab *tab);

/* NULL while it is idle. */
const RenderTask *tab_task(const Tab *tab);

/* Whether its page waits for a request, and so uses next to no processor time. */
bool tab_is_waiting(const Tab *tab);

/* Whether it is open at the origin of this URL. Opening it for another starts a process. */
bool tab_is_at(const Tab *tab, const Url *url);

/* When it began its latest page; 0 if it has had none. */
Usec tab_last_used(const Tab *tab);

/* Ends in rendering_finish(), unless the tab is freed first. */
void tab_render(Tab *tab, RenderTask *task);

/* Ignores a message that is for another tab. */
void tab_handle(Tab *tab, const json_t *message);

/* When tab_check_time() is to be called. */
Usec tab_deadline(const Tab *tab);

/* Ends a page that is out of time. False if it is the browser itself that does not reply. */
bool tab_check_time(Tab *tab, Usec now);
