/* The names in hosts(5), read once. c-ares would read the file again for every look-up. */
#pragma once

#include "web/address.h"

typedef struct HostsFile HostsFile;

/* A file that cannot be read names nothing. */
HostsFile *hosts_file_read(const char *path);
void hosts_file_free(HostsFile *hosts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostsFile, hosts_file_free)

/* `name` is in lower case, without a final dot. NULL if it is not listed. */
const AddressList *hosts_file_find(const HostsFile *hosts, const char *name);
