#include "hearing/patches.h"

#include "hearing/bends.h"
#include "hearing/corners.h"
#include "hearing/outline.h"

/* A square's place picks one set of slots. A search spans at most 8 x 8 squares, so no two of them share a set. */
#define SET_COLUMNS 32u
#define SET_ROWS 16u
#define SLOTS_PER_SET 8u

/* The cache is emptied when it outgrows either. */
#define MOST_EDGE_ROOM ((size_t)4 * PC_MAX_SOUND_EDGES)
#define MOST_HEARINGS 1024u

#define MOST_HALVINGS 80

void pc_patch_cache_free(PatchCache *cache, Allocator *allocator) {
    for (uint32_t i = 0; i < cache->slots.count; i++) {
        SoundPatch *patch = cache->slots.at[i];
        if (!patch) continue;
        ARRAY_FREE(allocator, patch->corners);
        ARRAY_FREE(allocator, patch->bends);
        ARRAY_FREE(allocator, patch->first_only_bends);
        ARRAY_FREE(allocator, patch->outline.edges);
        ARRAY_FREE(allocator, patch->outline.starts);
        ARRAY_FREE(allocator, patch->outline.listed);
        ARRAY_FREE(allocator, patch->outline.nearby);
        deallocate(allocator, patch, sizeof *patch);
    }
    ARRAY_FREE(allocator, cache->slots);
    ARRAY_FREE(allocator, cache->description);
    pc_name_table_free(&cache->hearings, allocator);
    PC_ZERO(*cache);
}

static bool prepare_patch_cache(PatchCache *cache, Allocator *allocator) {
    const uint32_t slots = SET_COLUMNS * SET_ROWS * SLOTS_PER_SET;
    if (cache->edge_room > MOST_EDGE_ROOM || cache->hearings.ends.count > MOST_HEARINGS)
        pc_patch_cache_free(cache, allocator);
    if (!ARRAY_RESERVE(allocator, cache->slots, slots)) return false;
    while (cache->slots.count < slots) ARRAY_PUT(cache->slots, NULL);
    cache->clock++;
    return true;
}

/* A hearing may be reloaded or freed, so it is known by what it says. */
static bool number_hearing(PatchCache *cache, Allocator *allocator, const Hearing *hearing, uint64_t *number) {
    cache->description.count = 0;
    if (!ARRAY_RESERVE(allocator, cache->description, 2 + hearing->around.count + 2 * (size_t)hearing->muffle_count))
        return false;
    ARRAY_PUT(cache->description, hearing->min_gap);
    ARRAY_PUT(cache->description, hearing->around.count);
    for (uint32_t i = 0; i < hearing->around.count; i++) ARRAY_PUT(cache->description, hearing->around.ids[i]);
    for (uint32_t i = 0; i < hearing->muffle_count; i++) {
        ARRAY_PUT(cache->description, hearing->muffles[i].layer);
        ARRAY_PUT(cache->description, hearing->muffles[i].share);
    }
    Name name = {(const char *)cache->description.at, cache->description.count * sizeof(double), 0};
    uint32_t interned = 0;
    if (pc_name_table_intern(&cache->hearings, allocator, name, &interned) != PC_OK) return false;
    *number = interned;
    return true;
}

/* The largest that is at most `value`, which is not negative. For 0 it is 0. */
static double power_of_two_below(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* The bodies that a sound passes through matter only to the patches that they are near. */
static ObstacleId body_near(const Sound *sound, int which, Box2 area) {
    const ObstacleId body = sound->bodies[which];
    if (body.index == NO_INDEX) return no_id();
    const Obstacle *obstacle = obstacle_by_id(&sound->scene->pool, body);
    return box2_overlaps(with_obstacle_tolerance(obstacle, obstacle_shape(obstacle)->bounds), area) ? body : no_id();
}

static bool patch_suits(const Sound *sound, const SoundPatch *patch, const PatchKey *key) {
    const SoundOutline *outline = &patch->outline;
    return patch->has_outline && v2_equal(patch->key.square.low, key->square.low) &&
           patch->key.square.high.x == key->square.high.x && patch->key.least_scale == key->least_scale &&
           patch->key.hearing == key->hearing && outline->lowest <= sound->level && sound->level <= outline->highest &&
           id_equal(patch->bodies[0], body_near(sound, 0, outline->area)) &&
           id_equal(patch->bodies[1], body_near(sound, 1, outline->area));
}

static bool patch_is_unchanged(const Sound *sound, const SoundPatch *patch) {
    const LayerLog *log = sound->scene->layer_log;
    if (!PC_FAST_PATHS || !log || (sound->hearing->layer_bits & ~log->layers) ||
        log->count - patch->checked_at > CHANGES_KEPT)
        return false;
    const Box2 area = patch->outline.area;
    for (uint64_t change = patch->checked_at; change < log->count; change++) {
        const Box2 *changed = &log->latest[change % CHANGES_KEPT];
        /* Without a branch for each side, which would seldom be predicted. */
        if (maximum(maximum(changed->low.x - area.high.x, area.low.x - changed->high.x),
                    maximum(changed->low.y - area.high.y, area.low.y - changed->high.y)) <= 0)
            return false;
    }
    return true;
}

/* The margin must take in all that is around each corner, which a huge obstacle makes wider. */
static bool make_patch_outline(const Sound *sound, SoundPatch *patch) {
    SoundOutline *outline = &patch->outline;
    PatchCache *cache = &sound->scratch->cache;
    patch->has_outline = patch->has_bends = false;
    for (double margin = minimum(box2_size(patch->key.square).x, patch->key.least_scale) / 256; !patch->has_outline;) {
        cache->edge_room -= outline->edges.capacity;
        bool had_memory =
            pc_outline_build(sound, outline, box2_grown(patch->key.square, margin + 2 * sound->hearing->min_gap));
        cache->edge_room += outline->edges.capacity;
        if (!had_memory) return false;
        double needed = bend_surroundings(maximum(outline->largest_scale, patch->key.least_scale));
        patch->has_outline = needed <= margin || outline_is_full(outline);
        margin = 2 * needed;
    }
    for (int i = 0; i < 2; i++) patch->bodies[i] = body_near(sound, i, outline->area);
    return true;
}

/* The patch in a set that suits the key, or else the one to replace. NULL when memory runs out. */
static SoundPatch *choose_patch(const Sound *sound, SoundPatch **set, const PatchKey *key) {
    uint32_t used = 0, oldest = 0;
    for (; used < SLOTS_PER_SET && set[used]; used++) {
        if (patch_suits(sound, set[used], key)) return set[used];
        if (set[used]->used_at < set[oldest]->used_at) oldest = used;
    }
    if (used < SLOTS_PER_SET) {
        set[used] = (SoundPatch *)allocate(sound_allocator(sound), sizeof(SoundPatch));
        if (!set[used]) return NULL;
        PC_ZERO(*set[used]);
    }
    SoundPatch *patch = set[used < SLOTS_PER_SET ? used : oldest];
    PC_ASSERT(patch->used_at < sound->scratch->cache.clock);
    patch->key = *key;
    patch->has_outline = false;
    return patch;
}

/* Adds the patch of key->square to those of the search. `column` and `row` count squares from (0, 0). */
static bool take_patch(const Sound *sound, const PatchKey *key, int64_t column, int64_t row) {
    PatchCache *cache = &sound->scratch->cache;
    size_t set = (size_t)((uint64_t)row % SET_ROWS * SET_COLUMNS + (uint64_t)column % SET_COLUMNS);
    SoundPatch *patch = choose_patch(sound, &cache->slots.at[set * SLOTS_PER_SET], key);
    if (!patch) return false;
    if (!(patch->has_outline && patch_is_unchanged(sound, patch)) && !make_patch_outline(sound, patch)) return false;
    patch->checked_at = sound->scene->layer_log ? sound->scene->layer_log->count : 0;
    patch->used_at = cache->clock;
    return ARRAY_PUSH(sound_allocator(sound), sound->scratch->patches, patch);
}

/* Sizes are powers of two, so that noises of much the same range share patches. It stops once `edges` is too many. */
static bool take_patches_within(const Sound *sound, double reach, size_t *edges) {
    SoundScratch *scratch = sound->scratch;
    const Vec2 origin = v3_xy(sound->origin);
    reach += sound->hearing->min_gap; /* a join that comes within reach may start outside it */
    const double size = power_of_two_below(maximum(0.6 * reach, sound_scale(sound) / (1 << 26)));
    PatchKey key;
    key.least_scale =
        maximum(minimum(2 * power_of_two_below(sound_scale(sound)), size), 2 * power_of_two_below(fabs(sound->level)));
    scratch->patches.count = 0;
    *edges = 0;
    if (!prepare_patch_cache(&scratch->cache, sound_allocator(sound)) ||
        !number_hearing(&scratch->cache, sound_allocator(sound), sound->hearing, &key.hearing))
        return false;
    const int64_t first_column = (int64_t)floor((origin.x - reach) / size);
    for (int64_t row = (int64_t)floor((origin.y - reach) / size); (double)row * size <= origin.y + reach; row++) {
        for (int64_t column = first_column; (double)column * size <= origin.x + reach; column++) {
            const Vec2 low = v2((double)column * size, (double)row * size);
            key.square = box2(low, v2_add(low, v2(size, size)));
            if (box2_distance_squared(key.square, origin) > reach * reach) continue;
            if (!take_patch(sound, &key, column, row)) return false;
            *edges += scratch->patches.at[scratch->patches.count - 1]->outline.edges.count;
            if (*edges > PC_MAX_SOUND_EDGES) return true;
        }
    }
    return true;
}

/* Work is counted whether or not the bends were kept. Once half of it is spent, the other patches are left out. */
static bool complete_patches(Sound *sound) {
    SoundScratch *scratch = sound->scratch;
    sound->is_taut = true;
    for (uint32_t i = 0; i < scratch->patches.count; i++) sound->is_taut &= scratch->patches.at[i]->outline.is_taut;
    for (uint32_t i = 0; i < scratch->patches.count; i++) {
        SoundPatch *patch = scratch->patches.at[i];
        if (!(patch->has_bends && patch->bends_are_taut == sound->is_taut) && !pc_find_patch_bends(sound, patch))
            return false;
        sound->work += patch->work;
        if (sound->work > PC_MAX_SOUND_WORK / 2) scratch->patches.count = i + 1;
    }
    return true;
}

static bool gather_joins(Sound *sound) {
    SoundScratch *scratch = sound->scratch;
    scratch->joins.count = 0;
    for (uint32_t i = 0; i < scratch->patches.count; i++) {
        const SoundPatch *patch = scratch->patches.at[i];
        for (uint32_t at = patch->outline.first_join; at < patch->outline.edges.count; at++) {
            const SoundEdge *join = &patch->outline.edges.at[at];
            if (patch_holds(patch, join->p) && !ARRAY_PUSH(sound_allocator(sound), scratch->joins, join)) return false;
        }
    }
    sound->has_joins = scratch->joins.count > 0;
    return true;
}

/* A reach that holds every edge of the patches taken. A larger one would only find them all again. */
static double reach_of_patch_edges(const Sound *sound) {
    const Vec2 origin = v3_xy(sound->origin);
    double furthest = 0;
    for (uint32_t i = 0; i < sound->scratch->patches.count; i++) {
        const SoundOutline *outline = &sound->scratch->patches.at[i]->outline;
        for (uint32_t at = 0; at < outline->edges.count; at++) {
            const Box2 bounds = outline->edges.at[at].bounds;
            furthest = maximum(furthest, box2_max_abs(box2(v2_sub(bounds.low, origin), v2_sub(bounds.high, origin))));
        }
    }
    return 2 * furthest;
}

bool pc_gather_patches(Sound *sound, double *reach) {
    *reach = padded_reach(*reach);
    for (int halvings = 0;; halvings++) {
        size_t edges = 0;
        if (!take_patches_within(sound, *reach, &edges)) return false;
        if (edges <= PC_MAX_SOUND_EDGES) break;
        /* Halving cannot thin out what lies on the noise itself, or within the margin for joins. */
        if (halvings == MOST_HALVINGS || *reach < sound->hearing->min_gap) {
            sound->scratch->patches.count = 0;
            break;
        }
        *reach = minimum(*reach / 2, reach_of_patch_edges(sound));
    }
    return gather_joins(sound) && complete_patches(sound);
}
