/* A ring goes through stages: beams to cells, cells to the lanes of their blocks that a beam may touch, lanes to edges.
 * Mispredicted branches would be most of the cost, so each stage is one loop over a list, and adds to the next list by
 * writing an item and then counting it or not. */
#include "view/ring_traversal.h"

#include "shape/prism.h"

/* Past these, a search by boxes does better. The first is for when the tree has already put much in view. */
#define MOST_FIRST_BEAMS 64
#define MOST_BEAMS 1024

#define BEAMS_AT_ONCE 64
#define QUEUE_LENGTH 256 /* a power of two */
#define CELLS_AT_ONCE 2
#define FINDS_AT_ONCE 32
#define MOST_WHOLES 64
#define RECENT_BITS 8

/* A beam in the grid's frame, measured in cells from the eye. Of a point in it, the dot product with `left` and `right`
 * is at most 0, and with `back` at most `depth`. No part of these normals is much over 1. */
typedef struct Fences {
    float left_x[BEAMS_AT_ONCE], left_y[BEAMS_AT_ONCE], right_x[BEAMS_AT_ONCE], right_y[BEAMS_AT_ONCE];
    float back_x[BEAMS_AT_ONCE], back_y[BEAMS_AT_ONCE], depth[BEAMS_AT_ONCE];
} Fences;

/* The cells of the ring that each beam passes over, counted along its side from the grid's border. */
typedef struct Strips {
    int32_t side[BEAMS_AT_ONCE], first[BEAMS_AT_ONCE], length[BEAMS_AT_ONCE];
} Strips;

typedef struct Encounter {
    uint32_t block, beam;
} Encounter;

typedef struct FoundLanes {
    const GridBlock *block;
    uint32_t lanes;
} FoundLanes;

/* An edge of a wall, named without reading the wall. */
typedef struct WallEdge {
    const Prism *wall;
    const Vec2 *corner; /* its first */
} WallEdge;

typedef struct Sweep {
    Cut *cut;
    const Grid *grid;
    float eye_x, eye_y, mirror;
    float margin; /* in cells, the most that a place or its dot product with a fence is off by */

    /* For each side, in cells. */
    float start[BEAM_SIDES];                           /* from the eye to the ring; negative in ring 0 */
    float eye_across[BEAM_SIDES], breadth[BEAM_SIDES]; /* from the grid's left border, to the eye and the right one */
    int rings[BEAM_SIDES];                             /* within the grid */
    int first_cell[BEAM_SIDES], ring_stride[BEAM_SIDES], cell_stride[BEAM_SIDES];

    Fences fences;
    Encounter queue[QUEUE_LENGTH];
    FoundLanes finds[FINDS_AT_ONCE + 1];
    Obstacle *wholes[MOST_WHOLES]; /* found by their bounds */
    uint32_t find_count, whole_count;
    const Vec2 *recent[1 << RECENT_BITS]; /* the first corners of edges already cut, by hash */
} Sweep;

static void cut_wholes(Sweep *sweep) {
    Cut *cut = sweep->cut;
    for (uint32_t i = 0; i < sweep->whole_count; i++) {
        Obstacle *obstacle = sweep->wholes[i];
        if (obstacle->last_visit == cut->scene->visits) continue;
        obstacle->last_visit = cut->scene->visits;
        if (filter_accepts(&cut->viewpoint->filter, obstacle) &&
            box2_touch(cut->section.search.area, obstacle_shape(obstacle)->bounds))
            pc_cut_shape(cut, obstacle_shape(obstacle));
    }
    sweep->whole_count = 0;
}

/* Starts them loading, to be cut later. */
static PC_NOINLINE void list_wholes(Sweep *sweep, const GridBlock *block, uint32_t lanes) {
    if (sweep->whole_count + PC_BLOCK > MOST_WHOLES) cut_wholes(sweep);
    for (; lanes; lanes &= lanes - 1) {
        Obstacle *obstacle = block->obstacle[lowest_bit(lanes)];
        PC_PREFETCH(&obstacle->last_visit);
        PC_PREFETCH(&obstacle_shape(obstacle)->bounds);
        PC_PREFETCH(obstacle_shape(obstacle) + 1);
        sweep->wholes[sweep->whole_count++] = obstacle;
    }
}

static PC_NOINLINE uint32_t walls_that_count(const Cut *cut, const GridBlock *block, uint32_t lanes) {
    for (uint32_t left = lanes; left; left &= left - 1) {
        const Obstacle *wall = block->obstacle[lowest_bit(left)];
        if (!filter_accepts(&cut->viewpoint->filter, wall) ||
            !shape_reaches_level(obstacle_shape(wall), cut->viewpoint->eye))
            lanes &= ~(1u << lowest_bit(left));
    }
    return lanes;
}

/* Forgetting an edge costs only time. */
PC_INLINE bool note_edge(Sweep *sweep, const Vec2 *corner) {
    const Vec2 **slot = &sweep->recent[(uint32_t)(uintptr_t)corner * 0x9e3779b1u >> (32 - RECENT_BITS)];
    bool is_new = *slot != corner;
    *slot = corner;
    return is_new;
}

/* Lists the edges of the finds that are new, and starts them loading. Returns how many. */
PC_INLINE size_t list_found_edges(Sweep *sweep, WallEdge *edges) {
    const FoundLanes *find = sweep->finds, *end = find + sweep->find_count;
    size_t count = 0;
    sweep->finds[sweep->find_count].lanes = 0;
    for (uint32_t lanes = find->lanes; find < end;) {
        size_t lane = lowest_bit(lanes);
        const Prism *wall = (const Prism *)obstacle_shape(find->block->obstacle[lane]);
        WallEdge edge = {wall, &prism_corners(wall)[find->block->edge[lane]]};
        PC_PREFETCH(&wall->corner_count);
        PC_PREFETCH(&edge.corner[1].y);
        edges[count] = edge;
        count += note_edge(sweep, edge.corner);
        lanes &= lanes - 1;
        uint32_t moves_on = (lanes - 1) >> 31; /* if none is left */
        lanes |= find[1].lanes & (0 - moves_on);
        find += moves_on;
    }
    return count;
}

static void cut_finds(Sweep *sweep) {
    WallEdge edges[FINDS_AT_ONCE * PC_BLOCK];
    Cut *cut = sweep->cut;
    uint32_t count = cut->batch.count;
    for (const WallEdge *edge = edges, *end = edges + list_found_edges(sweep, edges); edge < end; edge++) {
        const Vec2 *corners = prism_corners(edge->wall), *next = edge->corner + 1;
        batch_put(&cut->batch, count, *edge->corner, *(next < corners + edge->wall->corner_count ? next : corners));
        if (++count < BATCH_EDGES) continue;
        cut->batch.count = count;
        pc_cut_flush(cut);
        count = 0;
    }
    cut->batch.count = count;
    sweep->find_count = 0;
}

#define KERNELS "view/ring_traversal.inc"
#include "simd/instantiate.inc"

static void lay_out_sides(Sweep *sweep, Vec2 eye) {
    const GridLayout *cells = &sweep->grid->cells;
    const double places[] = {eye.x, eye.y};
    const int lengths[] = {cells->columns, cells->rows}, strides[] = {1, cells->columns};
    const bool descends[BEAM_SIDES + 1] = {false, sweep->mirror<0, true, sweep->mirror> 0, false};
    for (int side = 0; side < BEAM_SIDES; side++) {
        int along = side % 2, across = !along, cell = (int)places[along];
        bool backward = descends[side], leftward = descends[side + 1];
        sweep->start[side] = (float)(backward ? places[along] - (cell + 1) : cell - places[along]);
        sweep->eye_across[side] = (float)(leftward ? lengths[across] - places[across] : places[across]);
        sweep->breadth[side] = (float)lengths[across];
        sweep->rings[side] = backward ? cell + 1 : lengths[along] - cell;
        sweep->first_cell[side] = cell * strides[along] + (leftward ? lengths[across] - 1 : 0) * strides[across];
        sweep->ring_stride[side] = backward ? -strides[along] : strides[along];
        sweep->cell_stride[side] = leftward ? -strides[across] : strides[across];
    }
}

static Ring ring_of_number(const Sweep *sweep, int number) {
    Ring ring;
    ring.number = number;
    for (int side = 0; side < BEAM_SIDES; side++) {
        double start = ((double)sweep->start[side] + number - sweep->margin) * sweep->grid->cells.size;
        ring.start[side] = number < sweep->rings[side] ? start : HUGE_VAL;
    }
    return ring;
}

bool pc_sweep_grid(Cut *cut, const Grid *grid) {
    Vec2 eye = grid_coordinates(grid, cut->section.search.from);
    if (!box2_holds(box2(v2(0, 0), grid->last_place), eye) || !grid_can_trace(grid, cut->tolerance)) return false;

    Sweep sweep;
    sweep.cut = cut;
    sweep.grid = grid;
    sweep.eye_x = (float)eye.x;
    sweep.eye_y = (float)eye.y;
    sweep.mirror = (float)axes_rightward(cut->viewpoint->axes);
    /* Each coordinate and each rounding is off by no more than the grid's, and a sum has fewer than 32 of them. */
    sweep.margin = (float)(32 * (grid->rounding + cut->tolerance * grid->cells_per_unit));
    sweep.find_count = sweep.whole_count = 0;
    PC_ZERO(sweep.recent);
    lay_out_sides(&sweep, eye);
    for (int number = 0;; number++) {
        Ring ring = ring_of_number(&sweep, number);
        const Beams *beams = cut->taker->aim(cut, &ring);
        if (beams->count > (number == 0 ? MOST_FIRST_BEAMS : MOST_BEAMS)) return false;
        if (!BEST_KERNEL(sweep_ring)(&sweep, number, beams)) return true;
        cut_finds(&sweep);
        cut_wholes(&sweep);
        pc_cut_flush(cut);
    }
}
