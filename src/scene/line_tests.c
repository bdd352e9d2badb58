#include "scene/line_tests.h"

#include "scene/crossings.h"
#include "scene/grid_ray_stream.h"
#include "scene/grid_walk.h"
#include "scene/raycast.h"
#include "scene/tree_trace.h"
#include "shape/tile_lines.h"

#define FEWEST_TO_STREAM 6 /* lines; fewer do not repay the setting up */

static void test_line_alone(const Scene *scene, LineBatch *batch, uint32_t line) {
    ObstacleId ignored[2];
    Filter filter = batch_line_filter(batch, &scene->pool, line, ignored);
    batch->blocked[line] = pc_scene_blocked(scene, batch->from[line], batch->to[line], &filter);
    if (scene_has_cover(scene)) batch->cover_count[line] = COVER_UNKNOWN;
}

/* Also pads the lines, as a stream needs. */
static void clear_results(LineBatch *batch) {
    memset(batch->blocked, 0, batch->count);
    memset(batch->cover_count, 0, batch->count);
    for (uint32_t line = batch->count; line % PC_BLOCK != 0; line++)
        batch->from[line] = batch->to[line] = batch->from[0];
}

static void test_lines_in_grid(const Scene *scene, const Grid *grid, RayStream *stream, LineBatch *batch) {
    pc_grid_stream_lines(grid, stream, batch, pc_scene_bits_outside(scene, &batch->layers));
    for (uint32_t first = 0; first < batch->count; first += 32) {
        for (uint32_t bits = stream->unfinished[first / 32]; bits; bits &= bits - 1) {
            uint32_t line = first + lowest_bit(bits);
            if (line < batch->count && !batch->blocked[line] &&
                !grid_is_beside(grid, batch->from[line], batch->to[line]))
                test_line_alone(scene, batch, line);
        }
    }
}

/* Takes the lines numbered in `chosen` through one grid, as a batch of their own. */
static void test_chosen_lines(const Scene *scene, const Grid *grid, SceneScratch *scratch, LineBatch *batch,
                              const LineIndex *chosen, uint32_t count) {
    LineBatch *part = scratch->part;
    part->count = count;
    part->layers = batch->layers;
    part->has_bodies = batch->has_bodies;
    part->is_sound = batch->is_sound;
    for (uint32_t i = 0; i < count; i++) {
        part->from[i] = batch->from[chosen[i]];
        part->to[i] = batch->to[chosen[i]];
        for (int end = 0; end < 2 && batch->has_bodies; end++) part->bodies[end][i] = batch->bodies[end][chosen[i]];
    }
    clear_results(part);
    test_lines_in_grid(scene, grid, scratch->stream, part);
    for (uint32_t i = 0; i < count; i++) {
        batch->blocked[chosen[i]] = part->blocked[i];
        if (part->cover_count[i] == 0) continue;
        if (part->cover_count[i] == COVER_UNKNOWN) batch->cover_count[chosen[i]] = COVER_UNKNOWN;
        for (uint8_t j = 0; j < part->cover_count[i] && part->cover_count[i] != COVER_UNKNOWN; j++) {
            NearbyCover cover = part->cover[i][j];
            batch_note_cover(batch, chosen[i], obstacle_at(&scene->pool, cover.obstacle), cover.crossed_once);
        }
    }
}

#define LINES_PER_RUN 16

/* Each grid gets only the lines that are near it. Neighbours in a batch mostly lie together, so runs of them are ruled
 * out at once. */
static void test_lines_in_grids(const Scene *scene, SceneScratch *scratch, LineBatch *batch) {
    Box2 areas[LINES_AT_ONCE / LINES_PER_RUN];
    for (uint32_t first = 0; first < batch->count; first += LINES_PER_RUN) {
        Box3 bounds = box3_empty();
        for (uint32_t line = first; line < first + LINES_PER_RUN && line < batch->count; line++)
            bounds = box3_union(bounds, box3_spanning(batch->from[line], batch->to[line]));
        areas[first / LINES_PER_RUN] = box2_grown(bounds.area, 4 * PC_SURFACE_EPSILON * box3_max_abs(bounds));
    }
    for (uint32_t i = 0; i < scene->grid_count; i++) {
        const Grid *grid = scene->grids[i];
        LineIndex chosen[LINES_AT_ONCE];
        uint32_t count = 0;
        for (uint32_t first = 0; first < batch->count && grid->count > 0; first += LINES_PER_RUN) {
            if (!box2_overlaps(areas[first / LINES_PER_RUN], grid->bounds)) continue;
            for (uint32_t line = first; line < first + LINES_PER_RUN && line < batch->count; line++) {
                chosen[count] = (LineIndex)line;
                count += !batch->blocked[line];
            }
        }
        if (count == batch->count) {
            test_lines_in_grid(scene, grid, scratch->stream, batch);
        } else if (count > 0) {
            test_chosen_lines(scene, grid, scratch, batch, chosen, count);
        }
    }
}

static void test_line_under_node(const Scene *scene, LineBatch *batch, size_t line, uint32_t node) {
    ObstacleId ignored[2];
    Filter filter = batch_line_filter(batch, &scene->pool, line, ignored);
    batch->blocked[line] = pc_tree_blocks(&scene->tree, node, batch->from[line], batch->to[line], &filter);
    if (batch->blocked[line] || batch->is_sound || scene->tree.see_through == 0) return;

    Trace trace;
    TreeWalk walk;
    trace_symmetric(&trace, TRACE_ANY, batch->from[line], batch->to[line]);
    tree_walk_start(&walk, node);
    filter.opacity = SEE_THROUGH_ONLY;
    for (const Obstacle *obstacle; (obstacle = pc_tree_walk_next(&scene->tree, &walk, &trace)) != NULL;) {
        if (filter_accepts(&filter, obstacle)) batch_note_cover(batch, line, obstacle, false);
    }
}

/* The tile map that is all the tree holds, if it stops every line of the batch that touches it. */
static const Tiles *lone_blocking_tiles(const Scene *scene, const LineBatch *batch) {
    if (scene->tree.count != 1) return NULL;
    const Obstacle *lone = scene->tree.nodes.at[scene->tree.root].holds.obstacle;
    Filter filter = {batch->layers, NULL, 0, OPAQUE_ONLY, NULL};
    bool blocks = obstacle_kind(lone) == SHAPE_TILES && lone->owner == NO_INDEX && filter_accepts(&filter, lone);
    return blocks ? (const Tiles *)obstacle_shape(lone) : NULL;
}

/* Keeps in `open` the lines that are too close to call, and returns how many there are. */
static uint32_t test_lines_in_tiles(const Tiles *tiles, LineBatch *batch, LineIndex *open, uint32_t open_count) {
    uint32_t kept = 0;
    for (uint32_t first = 0; first < open_count; first += TILE_LINES_AT_ONCE) {
        uint32_t count = open_count - first < TILE_LINES_AT_ONCE ? open_count - first : TILE_LINES_AT_ONCE;
        Occlusion results[TILE_LINES_AT_ONCE];
        pc_tiles_test_lines(tiles, batch->from, batch->to, open + first, count, results);
        for (uint32_t i = 0; i < count; i++) {
            LineIndex line = open[first + i];
            batch->blocked[line] = results[i] == OCCLUSION_BLOCKED;
            open[kept] = line;
            kept += results[i] == OCCLUSION_UNKNOWN;
        }
    }
    return kept;
}

static void test_lines_in_tree(const Scene *scene, LineBatch *batch) {
    LineIndex open[LINES_AT_ONCE];
    uint32_t open_count = 0, nodes[MAX_NEARBY_NODES];
    for (uint32_t line = 0; line < batch->count; line++) {
        open[open_count] = (LineIndex)line;
        open_count += !batch->blocked[line];
    }
    const Tiles *tiles = lone_blocking_tiles(scene, batch);
    if (tiles) open_count = test_lines_in_tiles(tiles, batch, open, open_count);
    Box3 bounds = box3_empty();
    for (uint32_t i = 0; i < open_count; i++)
        bounds = box3_union(bounds, box3_spanning(batch->from[open[i]], batch->to[open[i]]));
    for (uint32_t left = open_count > 0 ? pc_tree_nodes_near(&scene->tree, bounds, nodes) : 0; left-- > 0;) {
        Box3 around = scene->tree.nodes.at[nodes[left]].bounds;
        around = box3_grown(around, 4 * PC_SURFACE_EPSILON * maximum(box3_max_abs(bounds), box2_max_abs(around.area)));
        for (const LineIndex *line = open; line < open + open_count; line++) {
            if (box3_overlaps(box3_spanning(batch->from[*line], batch->to[*line]), around) && !batch->blocked[*line])
                test_line_under_node(scene, batch, *line, nodes[left]);
        }
    }
}

bool pc_scene_test_lines(const Scene *scene, SceneScratch *scratch, LineBatch *batch) {
    PC_ASSERT(scene_is_flushed(scene) && batch->count <= LINES_AT_ONCE);
    if (!PC_FAST_PATHS || batch->count < FEWEST_TO_STREAM) {
        for (uint32_t line = 0; line < batch->count; line++) {
            batch->cover_count[line] = 0;
            test_line_alone(scene, batch, line);
        }
        return true;
    }
    if (!scratch->stream) scratch->stream = (RayStream *)allocate(scratch->allocator, sizeof(RayStream));
    if (!scratch->part && scene->grid_count > 1)
        scratch->part = (LineBatch *)allocate(scratch->allocator, sizeof(LineBatch));
    if (!scratch->stream || (!scratch->part && scene->grid_count > 1)) return false;
    clear_results(batch);
    if (scene->grid_count > 1) test_lines_in_grids(scene, scratch, batch);
    if (scene->grid_count == 1 && scene->grids[0]->count > 0)
        test_lines_in_grid(scene, scene->grids[0], scratch->stream, batch);
    if (scene->tree.count > 0) test_lines_in_tree(scene, batch);
    return true;
}

void pc_scene_retest_line(const Scene *scene, LineBatch *batch, size_t line, const ObstacleId *also_ignored) {
    if (!also_ignored || !batch->blocked[line]) return;
    ObstacleId ignored[2];
    Filter filter = batch_line_filter(batch, &scene->pool, line, ignored);
    filter.also_ignored = also_ignored;
    batch->blocked[line] = pc_scene_blocked(scene, batch->from[line], batch->to[line], &filter);
    batch->cover_count[line] = scene_has_cover(scene) ? COVER_UNKNOWN : 0;
}

void pc_drop_ignored_cover(SceneScratch *scratch, const ObstacleId *ignored) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scratch->crossings.count; i++) {
        scratch->crossings.at[kept] = scratch->crossings.at[i];
        kept += !ignore_list_has(ignored, scratch->crossings.at[i].obstacle->id);
    }
    scratch->crossings.count = kept;
}

bool pc_scene_find_cover(const Scene *scene, SceneScratch *scratch, const LineBatch *batch, size_t line) {
    PC_ASSERT(line < batch->count && !batch->blocked[line]);
    const Vec3 *from = batch->from[line], *to = batch->to[line];
    if (batch->cover_count[line] == COVER_UNKNOWN) {
        ObstacleId ignored[2];
        Filter filter = batch_line_filter(batch, &scene->pool, line, ignored);
        filter.opacity = SEE_THROUGH_ONLY;
        return pc_scene_find_crossings(scene, scratch, from, to, &filter);
    }
    scratch->crossings.count = 0;
    if (!ARRAY_RESERVE(scratch->allocator, scratch->crossings, MAX_NEARBY_COVER)) return false;
    for (uint8_t i = 0; i < batch->cover_count[line]; i++) {
        NearbyCover cover = batch->cover[line][i];
        Crossing crossing = {obstacle_at(&scene->pool, cover.obstacle), 1, 0}, *sorted = scratch->crossings.at;
        bool is_known = cover.crossed_once && crossing.obstacle->opacity_depth == 0;
        if (!is_known && !pc_count_stretches(scratch, from, to, &crossing)) return false;
        if (crossing.stretches == 0) continue;
        uint32_t at = scratch->crossings.count++;
        for (; at > 0 && sorted[at - 1].obstacle->serial > crossing.obstacle->serial; at--) sorted[at] = sorted[at - 1];
        sorted[at] = crossing;
    }
    return true;
}
