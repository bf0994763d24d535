#include "net/hosts_file.h"

#include "base/hash.h"
#include "net/address_list.h"

#define BLANKS " \t\r"

struct HostsFile {
    GHashTable *names; /* to their AddressList */
};

static void add_name(HostsFile *hosts, const char *name, const Address *address)
{
    g_autofree char *key =
        g_ascii_strdown(name, (gssize)strlen(name) - g_str_has_suffix(name, "."));
    AddressList *list = g_hash_table_lookup(hosts->names, key);
    if (!list) {
        list = g_new0(AddressList, 1);
        g_hash_table_insert(hosts->names, g_steal_pointer(&key), list);
    }
    address_list_add(list, address);
}

static void add_line(HostsFile *hosts, char *line)
{
    line[strcspn(line, "#")] = '\0';
    char *rest = NULL;
    const char *word = strtok_r(line, BLANKS, &rest);
    Address address;
    if (!word || !address_parse(span_of(word), &address))
        return;
    while ((word = strtok_r(NULL, BLANKS, &rest)))
        add_name(hosts, word, &address);
}

HostsFile *hosts_file_read(const char *path)
{
    HostsFile *hosts = g_new(HostsFile, 1);
    hosts->names = g_hash_table_new_full(hash_string, g_str_equal, g_free, g_free);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        for (char *rest = text; rest;)
            add_line(hosts, strsep(&rest, "\n"));
    return hosts;
}

void hosts_file_free(HostsFile *hosts)
{
    g_hash_table_unref(hosts->names);
    g_free(hosts);
}

const AddressList *hosts_file_find(const HostsFile *hosts, const char *name)
{
    return g_hash_table_lookup(hosts->names, name);
}
