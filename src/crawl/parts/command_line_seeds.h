/* The seeds that were typed on the command line, in this run or an earlier one. They are trusted
 * more than a list's: only they open a private address, get passwords and headers, and count as the
 * user's own site for --ignore-robots. */
#pragma once

#include "crawl/settings.h"
#include "web/address.h"
#include "web/url.h"

typedef struct CommandLineSeeds CommandLineSeeds;

/* Loads the stored ones, and adds `typed`, an array of TypedUrl. */
CommandLineSeeds *command_line_seeds_new(Db *db, const Settings *settings, const GPtrArray *typed);
void command_line_seeds_free(CommandLineSeeds *all);

/* Whether this run has typed any for the first time. */
bool command_line_seeds_any_new(const CommandLineSeeds *all);

/* Whether the crawl is logged in: by a password, a header, cookies or a token in a seed. */
bool command_line_seeds_have_secrets(const CommandLineSeeds *all);

bool command_line_seeds_have_host(const CommandLineSeeds *all, const char *host);

/* Makes `alias` one of them too, if `url` is one. */
void command_line_seeds_add_alias(CommandLineSeeds *all, const Url *url, const Url *alias);

/* Records where the host's seeds resolve, if this is the first time. True if it was. */
bool command_line_seeds_pin(CommandLineSeeds *all, const char *host, const AddressList *addresses);

/* Whether a seed with the URL's host and port first resolved to `address`. A name that later moves
 * to a private address therefore opens nothing. */
bool command_line_seeds_open(const CommandLineSeeds *all, const char *host, const Url *url,
                             const Address *address);

/* Whether the user's secrets, if any, go to this URL. */
bool command_line_seeds_trust(const CommandLineSeeds *all, const char *host, const Url *url);

/* The lines for Request.headers: `cookies`, which may be NULL, and the secrets that go there. */
char **command_line_seeds_headers(const CommandLineSeeds *all, const char *host, const Url *url,
                                  const char *cookies);
