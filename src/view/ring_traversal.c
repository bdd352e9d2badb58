/* Each ring goes through three stages: from open wedges to the cells under them, from cells to the lanes of their
 * blocks that a wedge may touch, and from lanes to edges. Mispredicted branches would be most of the cost, so each
 * stage is one loop over a list. It appends to the next list without branching, by always writing an item and then
 * adding 0 or 1 to the count. */
#include "view/ring_traversal.h"

#include "shape/prism.h"

/* With more open wedges than this, a box-by-box search is faster. The limit for ring 0 applies when the obstacles in
 * the scene's tree, which are sliced first, have already split the view into many wedges. */
#define MAX_FIRST_RING_WEDGES 64
#define MAX_RING_WEDGES 1024

#define WEDGE_BATCH 64
#define PAIR_QUEUE_SIZE 256 /* a power of two */
#define CELLS_PER_STEP 2
#define MAX_EDGE_MASKS 32
#define MAX_PENDING_SHAPES 64
#define RECENT_EDGE_BITS 8

/* The three half-planes that bound each wedge of a batch, in the grid's axes and in cells from the eye. For a point in
 * the wedge, the dot product with the `left` and `right` normals is at most 0, and with the `back` normal at most
 * `back_offset`. No component of a normal is much greater than 1. */
typedef struct WedgePlanes {
    float left_x[WEDGE_BATCH], left_y[WEDGE_BATCH], right_x[WEDGE_BATCH], right_y[WEDGE_BATCH];
    float back_x[WEDGE_BATCH], back_y[WEDGE_BATCH], back_offset[WEDGE_BATCH];
} WedgePlanes;

/* The strip of the ring's cells that each wedge of a batch covers. `first` counts cells across the wedge's quadrant,
 * from the grid's left border as seen along the quadrant's axis. */
typedef struct CellStrips {
    int32_t quadrant[WEDGE_BATCH], first[WEDGE_BATCH], length[WEDGE_BATCH];
} CellStrips;

/* A grid block to be tested against a wedge of the current batch. */
typedef struct BlockWedgePair {
    uint32_t block, wedge;
} BlockWedgePair;

/* The lanes of a block whose wall edges may touch a wedge. */
typedef struct EdgeMask {
    const GridBlock *block;
    uint32_t lanes;
} EdgeMask;

/* Identifies an edge of a wall by addresses alone, so that the wall can be prefetched before it is read. */
typedef struct WallEdge {
    const Prism *wall;
    const Vec2 *corner; /* where the edge starts */
} WallEdge;

/* The state of one traversal, including the lists that connect its stages. */
typedef struct RingTraversal {
    Slicer *slicer;
    const Grid *grid;
    float eye_x, eye_y, mirror; /* the eye in cells; `mirror` is -1 if the wedges' frame flips y, or else 1 */
    float margin;               /* in cells: the most that a position, or its dot product with a normal, is off by */

    /* Per quadrant, measured in cells. */
    float start[QUADRANTS];                        /* from the eye to the near side of ring 0, so at most 0 */
    float eye_across[QUADRANTS], width[QUADRANTS]; /* from the grid's left border to the eye, and to the right one */
    int rings[QUADRANTS];                          /* how many lie within the grid */
    int first_cell[QUADRANTS], ring_stride[QUADRANTS], cell_stride[QUADRANTS];

    WedgePlanes planes;
    BlockWedgePair queue[PAIR_QUEUE_SIZE];
    EdgeMask edge_masks[MAX_EDGE_MASKS + 1];    /* the extra one is a terminator */
    const Obstacle *shapes[MAX_PENDING_SHAPES]; /* listed by their bounds, and waiting to be sliced */
    uint32_t edge_mask_count, shape_count;
    const Vec2 *recent_edges[1 << RECENT_EDGE_BITS]; /* a hash table of the edges already sliced, by starting corner */
} RingTraversal;

static void slice_pending_shapes(RingTraversal *traversal) {
    Slicer *slicer = traversal->slicer;
    for (uint32_t i = 0; i < traversal->shape_count; i++) {
        const Obstacle *obstacle = traversal->shapes[i];
        if (filter_accepts(&slicer->viewpoint->filter, obstacle) &&
            box2_overlaps(slicer->section.search.area, obstacle_shape(obstacle)->bounds))
            pc_slice_shape(slicer, obstacle_shape(obstacle));
    }
    traversal->shape_count = 0;
}

/* Queues the obstacles in some lanes of a block, and prefetches them so that they are in cache when they are sliced. */
static PC_NOINLINE void add_pending_shapes(RingTraversal *traversal, const GridBlock *block, uint32_t lanes) {
    if (traversal->shape_count + PC_BLOCK > MAX_PENDING_SHAPES) slice_pending_shapes(traversal);
    for (; lanes; lanes &= lanes - 1) {
        const Obstacle *obstacle = lane_obstacle(traversal->grid, block, lowest_bit(lanes));
        PC_PREFETCH(&obstacle->opacity);
        PC_PREFETCH(&obstacle_shape(obstacle)->bounds);
        PC_PREFETCH(obstacle_shape(obstacle) + 1);
        PC_ASSERT(traversal->shape_count < MAX_PENDING_SHAPES);
        traversal->shapes[traversal->shape_count] = obstacle;
        traversal->shape_count += visit_once(traversal->slicer->scratch, block->obstacle[lowest_bit(lanes)]);
    }
}

/* Keeps the lanes whose walls pass the viewpoint's filter, and block at the eye's height and from its side. */
static PC_NOINLINE uint32_t filter_wall_lanes(const RingTraversal *traversal, const GridBlock *block, uint32_t lanes) {
    const Slicer *slicer = traversal->slicer;
    for (uint32_t remaining = lanes; remaining; remaining &= remaining - 1) {
        const Obstacle *wall = lane_obstacle(traversal->grid, block, lowest_bit(remaining));
        if (!filter_accepts(&slicer->viewpoint->filter, wall) ||
            !slicer_meets_edge(slicer, wall, block->edge[lowest_bit(remaining)]))
            lanes &= ~(1u << lowest_bit(remaining));
    }
    return lanes;
}

/* Returns false for an edge that was sliced recently. A collision forgets an edge, which costs only time, since a sink
 * accepts the same edge twice. */
PC_INLINE bool remember_edge(RingTraversal *traversal, const Vec2 *corner) {
    const Vec2 **slot = &traversal->recent_edges[(uint32_t)(uintptr_t)corner * 0x9e3779b1u >> (32 - RECENT_EDGE_BITS)];
    bool is_new = *slot != corner;
    *slot = corner;
    return is_new;
}

/* Lists the edges in `edge_masks` that were not sliced recently, and prefetches them. Returns how many there are. */
PC_INLINE size_t list_new_edges(RingTraversal *traversal, WallEdge *edges) {
    PC_ASSERT(traversal->edge_mask_count <= MAX_EDGE_MASKS);
    const EdgeMask *mask = traversal->edge_masks, *end = mask + traversal->edge_mask_count;
    Obstacle *const *obstacles = traversal->grid->pool->by_index.at;
    size_t count = 0;
    traversal->edge_masks[traversal->edge_mask_count].lanes = 0;
    for (uint32_t lanes = mask->lanes; mask < end;) {
        PC_ASSERT(lanes != 0);
        size_t lane = lowest_bit(lanes);
        const Prism *wall = (const Prism *)obstacle_shape(obstacles[mask->block->obstacle[lane]]);
        WallEdge edge = {wall, &prism_corners(wall)[mask->block->edge[lane]]};
        PC_PREFETCH(&wall->corner_count);
        PC_PREFETCH(&edge.corner[1].y);
        edges[count] = edge;
        count += remember_edge(traversal, edge.corner);
        lanes &= lanes - 1;
        uint32_t advance = (lanes - 1) >> 31; /* 1 if this mask has no lanes left */
        lanes |= mask[1].lanes & (0 - advance);
        mask += advance;
    }
    return count;
}

static void slice_pending_edges(RingTraversal *traversal) {
    WallEdge edges[MAX_EDGE_MASKS * PC_BLOCK];
    Slicer *slicer = traversal->slicer;
    uint32_t count = slicer->batch.count;
    for (const WallEdge *edge = edges, *end = edges + list_new_edges(traversal, edges); edge < end; edge++) {
        const Vec2 *corners = prism_corners(edge->wall), *next = edge->corner + 1;
        edge_batch_set(&slicer->batch, count, *edge->corner,
                       *(next < corners + edge->wall->corner_count ? next : corners));
        if (++count < EDGE_BATCH_SIZE) continue;
        slicer->batch.count = count;
        pc_slicer_flush(slicer);
        count = 0;
    }
    slicer->batch.count = count;
    traversal->edge_mask_count = 0;
}

#define KERNELS "view/ring_traversal.inc"
#include "simd/instantiate.inc"

/* Works out how each quadrant maps onto the grid's rows and columns. `eye` is in cells. */
static void init_quadrants(RingTraversal *traversal, Vec2 eye) {
    const GridLayout *cells = &traversal->grid->cells;
    const double eye_position[] = {eye.x, eye.y};
    const int lengths[] = {cells->columns, cells->rows}, strides[] = {1, cells->columns};
    /* Whether each quadrant's axis points toward lower cell indexes. The next quadrant's axis is this one's rightward
     * direction, so the first entry is repeated at the end. */
    const bool descends[QUADRANTS + 1] = {false, (traversal->mirror < 0), true, (traversal->mirror > 0), false};
    for (int quadrant = 0; quadrant < QUADRANTS; quadrant++) {
        int along = quadrant % 2, across = !along, cell = (int)eye_position[along];
        bool backward = descends[quadrant], leftward = descends[quadrant + 1];
        traversal->start[quadrant] = (float)(backward ? eye_position[along] - (cell + 1) : cell - eye_position[along]);
        traversal->eye_across[quadrant] =
            (float)(leftward ? lengths[across] - eye_position[across] : eye_position[across]);
        traversal->width[quadrant] = (float)lengths[across];
        traversal->rings[quadrant] = backward ? cell + 1 : lengths[along] - cell;
        traversal->first_cell[quadrant] =
            cell * strides[along] + (leftward ? lengths[across] - 1 : 0) * strides[across];
        traversal->ring_stride[quadrant] = backward ? -strides[along] : strides[along];
        traversal->cell_stride[quadrant] = leftward ? -strides[across] : strides[across];
    }
}

static CellRing cell_ring(const RingTraversal *traversal, int number) {
    CellRing ring;
    ring.number = number;
    for (int quadrant = 0; quadrant < QUADRANTS; quadrant++) {
        double start = ((double)traversal->start[quadrant] + number - traversal->margin) * traversal->grid->cells.size;
        ring.start[quadrant] = number < traversal->rings[quadrant] ? start : HUGE_VAL;
    }
    return ring;
}

bool pc_slice_grid_by_rings(Slicer *slicer, const Grid *grid) {
    Vec2 eye = grid_coordinates(grid, slicer->section.search.from);
    if (!box2_contains(box2(v2(0, 0), grid->interior_end), eye) || !grid_can_trace(grid, slicer->tolerance))
        return false;

    RingTraversal traversal;
    traversal.slicer = slicer;
    traversal.grid = grid;
    traversal.eye_x = (float)eye.x;
    traversal.eye_y = (float)eye.y;
    traversal.mirror = (float)axes_rightward(slicer->viewpoint->axes);
    /* No coordinate or operation has more error than the grid's `rounding`, and a sum has fewer than 32 of them. */
    traversal.margin = (float)(32 * (grid->rounding + slicer->tolerance * grid->cells_per_unit));
    traversal.edge_mask_count = traversal.shape_count = 0;
    PC_ZERO(traversal.recent_edges);
    init_quadrants(&traversal, eye);
    for (int number = 0;; number++) {
        CellRing ring = cell_ring(&traversal, number);
        const OpenWedges *wedges = slicer->sink->open_wedges(slicer, &ring);
        if (wedges->count > (number == 0 ? MAX_FIRST_RING_WEDGES : MAX_RING_WEDGES)) return false;
        if (!BEST_KERNEL(traverse_ring)(&traversal, number, wedges)) return true;
        slice_pending_edges(&traversal);
        slice_pending_shapes(&traversal);
        pc_slicer_flush(slicer);
    }
}
