/* Starts and ends Chromium. It cannot open a network socket, and neither its processes nor its
 * profile outlive evcrawl, however that ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct BrowserProcess BrowserProcess;

/* The program that `named` names or, for NULL, the first Chromium on the PATH. */
char *browser_find(const char *named, GError **error);

/* Chromium refuses to start its sandbox as root. */
bool browser_has_sandbox(void);

/* `*channel` becomes the caller's end of the DevTools pipe. */
BrowserProcess *browser_start(const char *program, const char *user_agent, int *channel,
                              GError **error);

/* The start of what it has written to stderr, as one line. */
char *browser_complaint(const BrowserProcess *browser);

/* Returns once its processes are killed and its profile is removed. */
void browser_stop(BrowserProcess *browser);
