/* One input while it is merged, and what its ids have become. Private to merge/. */
#pragma once

#include "store/db/scratch.h"
#include "store/schema.h"

/* The new id of each old one; 0 where there is none. */
typedef struct {
    Scratch memory;
    uint32_t last;
} IdMap;

typedef struct {
    Db *input;
    Db *output;
    bool accepts_outage;
    IdMap hosts;
    IdMap urls;
    IdMap anchors;
} MergeSource;

/* Set in the map of URLs where this input's outcome is the one to keep. */
#define ID_WINS (UINT32_C(1) << 31)

/* Safe for any id, since the input may be damaged. */
static inline uint32_t id_map_entry(const IdMap *map, int64_t id)
{
    return id > 0 && id <= map->last ? ((const uint32_t *)map->memory.data)[id] : 0;
}

static inline uint32_t id_map_get(const IdMap *map, int64_t id)
{
    return id_map_entry(map, id) & ~ID_WINS;
}

static inline void id_map_set(IdMap *map, int64_t id, uint32_t entry)
{
    if (id > 0 && id <= map->last)
        ((uint32_t *)map->memory.data)[id] = entry;
}

/* The steps, in their order. */
void merge_hosts(MergeSource *source);
void merge_urls(MergeSource *source);
void merge_links(MergeSource *source);
void merge_tables(MergeSource *source);
