#include "fog/fog_cache.h"

static void link_fog_cache(FogCache **list, FogCache *cache) {
    cache->next = *list;
    cache->link = list;
    if (*list) (*list)->link = &cache->next;
    *list = cache;
}

static void unlink_fog_cache(FogCache *cache) {
    *cache->link = cache->next;
    if (cache->next) cache->next->link = cache->link;
}

static void free_fog_cache(FogCache *cache, Allocator *allocator) {
    for (size_t i = 0; cache->chunks && i < cache->chunk_count; i++)
        deallocate(allocator, cache->chunks[i].grounds, CHUNK_CELLS * sizeof(double));
    for (uint32_t i = 0; i < cache->views.count; i++) {
        if (cache->views.at[i]) deallocate(allocator, cache->views.at[i], cache->views.at[i]->bytes);
    }
    ARRAY_FREE(allocator, cache->views);
    deallocate(allocator, cache->chunks, cache->chunk_count * sizeof *cache->chunks);
    deallocate(allocator, cache->heights, cache->height_count * sizeof *cache->heights);
    deallocate(allocator, cache, sizeof *cache);
}

static void free_fog_cache_list(FogCache **list, Allocator *allocator) {
    while (*list) {
        FogCache *cache = *list;
        *list = cache->next;
        free_fog_cache(cache, allocator);
    }
}

void pc_fog_caches_free(FogCaches *caches, Allocator *allocator) {
    free_fog_cache_list(&caches->in_use, allocator);
    free_fog_cache_list(&caches->abandoned, allocator);
}

void pc_fog_cache_release(FogCaches *caches, Allocator *allocator, Fog *fog, bool may_be_in_use) {
    if (!fog->cache) return;
    unlink_fog_cache(fog->cache);
    link_fog_cache(&caches->abandoned, fog->cache);
    fog->cache = NULL;
    if (!may_be_in_use) free_fog_cache_list(&caches->abandoned, allocator);
}

/* Rows that lie a large power of two apart would compete for the same few lines of the processor's cache. */
static size_t padded_stride(int columns) { return columns < 64 ? (size_t)columns : ((size_t)columns + 7) / 8 * 8 | 8; }

/* NULL when memory runs out. */
static FogCache *new_fog_cache(Allocator *allocator, const Fog *fog) {
    FogCache *cache = (FogCache *)allocate(allocator, sizeof *cache);
    if (!cache) return NULL;
    PC_ZERO(*cache);
    cache->revision = 1;
    cache->chunk_count = fog_chunk_count(fog);
    cache->chunks = (FogChunk *)allocate(allocator, cache->chunk_count * sizeof *cache->chunks);
    if (cache->chunks) memset(cache->chunks, 0, cache->chunk_count * sizeof *cache->chunks);
    const bool needs_heights = fog->def.method == FOG_APPROXIMATE;
    if (needs_heights) {
        cache->stride = padded_stride(fog->def.cells.columns);
        cache->height_count = cache->stride * (size_t)fog->def.cells.rows;
        cache->heights = (CellHeights *)allocate(allocator, cache->height_count * sizeof *cache->heights);
    }
    if (cache->chunks && (cache->heights || !needs_heights)) return cache;
    free_fog_cache(cache, allocator);
    return NULL;
}

static void outdate_chunks(const Fog *fog, Box2 area) {
    const Box2 bounds = cells_bounds(&fog->def.cells);
    area = box2_grown(area, 8 * PC_SURFACE_EPSILON * maximum(box2_max_abs(area), box2_max_abs(bounds)));
    if (!box2_overlaps(area, bounds)) return;
    const CellRect chunks = chunks_under(cells_under(&fog->def.cells, area));
    for (int column = chunks.first_column; column <= chunks.last_column; column++) {
        for (int row = chunks.first_row; row <= chunks.last_row; row++)
            fog->cache->chunks[fog_chunk(fog, column, row)].is_current = false;
    }
    fog->cache->revision++;
}

static void read_scene_changes(const Fog *fog, const ChangeLog *log) {
    FogCache *cache = fog->cache;
    if (!PC_FAST_PATHS || log->count - cache->changes_read > CHANGES_KEPT) {
        outdate_chunks(fog, cells_bounds(&fog->def.cells));
        cache->changes_read = log->count;
    }
    for (; cache->changes_read < log->count; cache->changes_read++) {
        const SceneChange *change = &log->latest[cache->changes_read % CHANGES_KEPT];
        if (change->is_ground || fog->def.method == FOG_APPROXIMATE) outdate_chunks(fog, change->area);
    }
}

bool pc_fog_cache_prepare(FogCaches *caches, Scene *scene, uint32_t ground_layer, Fog *fog) {
    PC_ASSERT(scene_is_flushed(scene));
    free_fog_cache_list(&caches->abandoned, scene->allocator);
    if (!pc_scene_log_changes(scene, ground_layer)) return false;
    if (!fog->cache) {
        fog->cache = new_fog_cache(scene->allocator, fog);
        if (!fog->cache) return false;
        link_fog_cache(&caches->in_use, fog->cache);
        fog->cache->changes_read = scene->changes->count;
    }
    read_scene_changes(fog, scene->changes);
    return true;
}
