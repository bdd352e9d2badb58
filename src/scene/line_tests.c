#include "scene/line_tests.h"

#include "scene/crossings.h"
#include "scene/grid_ray_stream.h"
#include "scene/grid_walk.h"
#include "scene/raycast.h"

#define FEWEST_TO_STREAM 6 /* lines; fewer do not repay the setting up */

static void test_line_alone(const Scene *scene, LineBatch *batch, uint32_t line) {
    ObstacleId ignored[2];
    Filter filter = batch_line_filter(batch, &scene->pool, line, ignored);
    batch->blocked[line] = pc_scene_blocked(scene, batch->from[line], batch->to[line], &filter);
    if (scene_has_cover(scene)) batch->cover_count[line] = COVER_UNKNOWN;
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

static void test_lines_in_tree(const Scene *scene, LineBatch *batch) {
    LineIndex open[LINES_AT_ONCE];
    uint32_t open_count = 0;
    for (uint32_t line = 0; line < batch->count; line++) {
        open[open_count] = (LineIndex)line;
        open_count += !batch->blocked[line];
    }
    Box3 bounds = box3_empty();
    for (uint32_t i = 0; i < open_count; i++)
        bounds = box3_union(bounds, box3_spanning(batch->from[open[i]], batch->to[open[i]]));
    uint32_t node = open_count > 0 ? pc_tree_node_around(&scene->tree, bounds) : NO_NODE;

    for (uint32_t i = 0; i < open_count && node != NO_NODE; i++) {
        size_t line = open[i];
        ObstacleId ignored[2];
        Filter filter = batch_line_filter(batch, &scene->pool, line, ignored);
        batch->blocked[line] = pc_tree_blocks(&scene->tree, node, batch->from[line], batch->to[line], &filter);
        if (batch->blocked[line] || scene->tree.see_through == 0) continue;

        Trace trace;
        TreeWalk walk;
        trace_symmetric(&trace, TRACE_ANY, batch->from[line], batch->to[line]);
        tree_walk_start(&walk, node);
        filter.opacity = SEE_THROUGH_ONLY;
        for (const Obstacle *obstacle; (obstacle = pc_tree_walk_next(&scene->tree, &walk, &trace)) != NULL;) {
            if (filter_accepts(&filter, obstacle)) batch_note_cover(batch, line, obstacle, false);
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
    if (!scratch->stream) return false;
    PC_ZERO(batch->blocked);
    PC_ZERO(batch->cover_count);
    for (uint32_t line = batch->count; line % PC_BLOCK != 0; line++)
        batch->from[line] = batch->to[line] = batch->from[0];
    for (const Grid *grid = scene->grids; grid < scene->grids + MAX_GRIDS; grid++) {
        if (grid->count > 0) test_lines_in_grid(scene, grid, scratch->stream, batch);
    }
    if (scene->tree.count > 0) test_lines_in_tree(scene, batch);
    return true;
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
        Crossing crossing = {obstacle_at(&scene->pool, cover.obstacle), 1}, *sorted = scratch->crossings.at;
        if (!cover.crossed_once && !pc_count_stretches(scratch, from, to, &crossing)) return false;
        if (crossing.stretches == 0) continue;
        uint32_t at = scratch->crossings.count++;
        for (; at > 0 && sorted[at - 1].obstacle->serial > crossing.obstacle->serial; at--) sorted[at] = sorted[at - 1];
        sorted[at] = crossing;
    }
    return true;
}
