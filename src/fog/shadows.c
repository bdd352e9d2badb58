/* A shadow is where a few half-planes overlap: two from the eye past the obstacle's sides, and one or two behind its
 * faces. A cell that is well inside them all is hidden, and one that is well outside any is not. Those between are left
 * in doubt, so no answer depends on how anything here rounds.
 *
 * Lengths are measured in cells, and points from the eye. */
#include "fog/shadows.h"

#include "scene/traverse.h"
#include "shape/prism.h"
#include "shape/tiles.h"

#define LEAST_MARGIN (1.0 / 1024)
#define MARGIN_PER_CELL (1.0 / 262144) /* of the longest line; well above the rounding of floats along it */
#define LEAST_LEAN 1e-6                /* a border that runs along a row is turned this much, well within the margin */
#define MOST_HALF_PLANES 4
#define SHADOWS_PER_SURVEY 6 /* between looks at which cells are still open */
#define NO_BORDER 1e30f

/* A border of a shadow, as the column at which it crosses each row: start + lean * (row - the eye's row), plus one. */
typedef struct ShadowBorder {
    float outer_start, inner_start; /* of what may be in the shadow, and of what surely is */
    float lean;
    float inside; /* NO_BORDER if the shadow lies toward later columns, or else its negative */
} ShadowBorder;

typedef struct Shadow {
    ShadowBorder borders[MOST_HALF_PLANES];
    int border_count;
    int first_row, last_row;
} Shadow;

typedef struct ShadowCaster {
    Section section; /* first, so that its callbacks can find the rest */
    ShadowQuery *query;
    SceneScratch *scene_scratch;
    const Visitor *visitor;
    ShadowMask mask;
    double cells_per_unit;
    Vec2 eye;        /* among the mask's cells, whose centres are at whole numbers */
    double margin;   /* how far from a border a cell must be to be settled */
    double nearness; /* times a coordinate: an obstacle that is nearer than this to the eye leaves all in doubt */
    double largest;  /* of the lines' coordinates, in the game's units */

    /* Where the open cells were at the last survey: in each row and all after it, and in each row and all before it.
     * They reach one row past the open ones, where they are empty. */
    ColumnSpan *from_row, *up_to_row;
    int first_row, last_row;
    int shadows_since_survey;

    /* Of the obstacle in hand. */
    bool is_sure;      /* it blocks every line that crosses its outline */
    double eye_margin; /* `nearness` for its coordinates */
    bool doubts_all;   /* every cell is doubtful already */
} ShadowCaster;

#define KERNELS "fog/shadows.inc"
#include "simd/instantiate.inc"

bool pc_shadow_mask_init(FogPass *pass, CellRect cells, ShadowMask *mask) {
    mask->cells = cells;
    mask->columns = cells.last_column - cells.first_column + 1;
    mask->rows = cells.last_row - cells.first_row + 1;
    mask->row_words = (mask->columns - 1) / MASK_WORD_CELLS + 1;
    const size_t words = (size_t)(mask->rows + PC_BLOCK) * (size_t)mask->row_words; /* a kernel runs past the end */
    if (!ARRAY_RESERVE(fog_scratch_allocator(pass), pass->scratch->bits, 2 * words)) return false;
    mask->open = pass->scratch->bits.at;
    mask->doubtful = mask->open + words;
    memset(mask->open, 0, 2 * words * sizeof *mask->open);
    return true;
}

PC_INLINE ColumnSpan open_span_of_row(const ShadowMask *mask, int row) {
    const uint64_t *words = mask->open + (size_t)row * (size_t)mask->row_words;
    ColumnSpan span = {mask->columns, -1};
    int first = 0, last = mask->row_words - 1;
    while (first < last && !words[first]) first++;
    if (!words[first]) return span;
    while (!words[last]) last--;
    span.first = first * MASK_WORD_CELLS + (int)lowest_bit_of_64(words[first]);
    span.last = last * MASK_WORD_CELLS + (int)highest_bit(words[last]);
    return span;
}

PC_INLINE ColumnSpan span_union(ColumnSpan a, ColumnSpan b) {
    const ColumnSpan both = {least_of(a.first, b.first), greatest_of(a.last, b.last)};
    return both;
}

static void survey_open_cells(ShadowCaster *caster) {
    const ColumnSpan none = {caster->mask.columns, -1};
    ColumnSpan so_far = none;
    int first = caster->last_row + 1, last = caster->first_row - 1;
    for (int row = caster->first_row; row <= caster->last_row; row++) {
        const ColumnSpan span = open_span_of_row(&caster->mask, row);
        caster->from_row[row] = span;
        caster->up_to_row[row] = so_far = span_union(so_far, span);
        first += so_far.last >= 0 ? -1 : 0;
        last = span.last >= 0 ? row : last;
    }
    so_far = none;
    for (int row = last; row >= first; row--)
        caster->from_row[row] = so_far = span_union(so_far, caster->from_row[row]);
    if (first > last) first = last + 1;
    caster->from_row[last + 1] = caster->up_to_row[first - 1] = none;
    caster->first_row = first;
    caster->last_row = last;
    caster->shadows_since_survey = 0;
}

PC_INLINE Vec2 from_eye_in_cells(const ShadowCaster *caster, Vec2 point) {
    return v2_scale(v2_sub(point, v3_xy(caster->query->eye)), caster->cells_per_unit);
}

PC_INLINE Box2 box_from_eye(const ShadowCaster *caster, Box2 box) {
    return box2(from_eye_in_cells(caster, box.low), from_eye_in_cells(caster, box.high));
}

/* Finds the columns of the open cells that are not nearer to the eye's row than a box is. False if there are none, or
 * if they are all nearer to its column. Then nothing in the box can hide one. */
PC_INLINE bool find_open_beyond(const ShadowCaster *caster, Box2 box, ColumnSpan *span) {
    /* Which side a box lies on is too hard to predict, so this has no branches. */
    const double after = caster->last_row + 1;
    const int first = (int)clamped(box.low.y + caster->eye.y + 1, caster->first_row, after);
    const int last = (int)clamped(box.high.y + caster->eye.y + 1, caster->first_row, after) - 1;
    const ColumnSpan *const spans[] = {caster->up_to_row + caster->last_row, caster->from_row + first,
                                       caster->up_to_row + last};
    *span = *spans[(box.low.y > 0) + 2 * (box.high.y < 0)];
    return (span->last >= 0) & ((box.low.x <= 0) | (box.low.x + caster->eye.x <= span->last)) &
           ((box.high.x >= 0) | (box.high.x + caster->eye.x >= span->first));
}

/* The margin covers the tolerance of all but a huge box, whose own coordinates add to that. */
PC_INLINE Box2 box_with_margin(const ShadowCaster *caster, Box2 box) {
    return box2_grown(box, caster->margin + 16 * PC_SURFACE_EPSILON * box2_max_abs(box));
}

static bool may_hide_open_cell(Search *search, Box2 box) {
    ShadowCaster *caster = (ShadowCaster *)search;
    if (caster->shadows_since_survey >= SHADOWS_PER_SURVEY) survey_open_cells(caster);
    ColumnSpan span;
    return find_open_beyond(caster, box_with_margin(caster, box_from_eye(caster, box)), &span);
}

/* Starts the shadow of something within a box, with the rows in which it may fall on open cells. False if none. */
PC_INLINE bool begin_shadow(const ShadowCaster *caster, Box2 box, Shadow *shadow) {
    ColumnSpan span;
    box = box_with_margin(caster, box);
    if (!find_open_beyond(caster, box, &span)) return false;
    /* How many times further from the eye than the box the last of those columns is. */
    const double gap = maximum(maximum(box.low.x, -box.high.x), 1e-30);
    const double spans[] = {caster->eye.x - span.first, span.last - caster->eye.x};
    const double scale = maximum(spans[box.low.x > 0], 1) / gap;
    const double low = minimum(box.low.y, box.low.y * scale) + caster->eye.y;
    const double high = maximum(box.high.y, box.high.y * scale) + caster->eye.y;
    shadow->first_row = (int)clamped(low + 1, caster->first_row, caster->last_row + 1);
    shadow->last_row = (int)clamped(high + 1, caster->first_row, caster->last_row + 1) - 1;
    shadow->border_count = 0;
    return shadow->first_row <= shadow->last_row;
}

/* The shadow may hold the points whose dot product with `normal` is at least `outer`, and surely does from `inner`. */
PC_INLINE void add_border(const ShadowCaster *caster, Shadow *shadow, Vec2 normal, double outer, double inner) {
    PC_ASSERT(shadow->border_count < MOST_HALF_PLANES && (normal.x != 0 || normal.y != 0));
    const double length = fabs(normal.x) + fabs(normal.y);
    const double per_x = 1 / copysign(maximum(fabs(normal.x), LEAST_LEAN * length), normal.x);
    const double margin = caster->margin * length, eye = caster->eye.x + 1;
    const ShadowBorder border = {(float)((outer - margin) * per_x + eye), (float)((inner + margin) * per_x + eye),
                                 (float)(-normal.y * per_x), copysignf(NO_BORDER, (float)per_x)};
    shadow->borders[shadow->border_count++] = border;
}

/* The two borders that run from the eye past `first` and then, turning from +x toward +y, past `last`. */
PC_INLINE void add_wedge(const ShadowCaster *caster, Shadow *shadow, Vec2 first, Vec2 last) {
    add_border(caster, shadow, v2(-first.y, first.x), 0, 0);
    add_border(caster, shadow, v2(last.y, -last.x), 0, 0);
}

static void doubt_every_cell(ShadowCaster *caster) {
    const ShadowMask *mask = &caster->mask;
    if (!caster->doubts_all)
        memset(mask->doubtful, 0xff, (size_t)mask->rows * (size_t)mask->row_words * sizeof *mask->doubtful);
    caster->doubts_all = true;
}

static void draw_shadow(ShadowCaster *caster, const Shadow *shadow) {
    BEST_KERNEL(draw_shadow_rows)(caster, shadow);
    caster->shadows_since_survey += caster->is_sure;
}

static void shade_behind_edge(Section *section, Vec2 start, Vec2 end) {
    ShadowCaster *caster = (ShadowCaster *)section;
    const Vec2 p = from_eye_in_cells(caster, start), q = from_eye_in_cells(caster, end);
    const Box2 box = box2_spanning(p, q);
    Shadow shadow;
    const double reach = caster->eye_margin;
    if (box2_contains(box2_grown(box, reach), v2(0, 0)) && segment_distance_squared(p, q, v2(0, 0)) <= reach * reach) {
        doubt_every_cell(caster);
        return;
    }
    if (!begin_shadow(caster, box, &shadow)) return;
    const Vec2 ends[] = {q, p};
    Vec2 normal = v2(q.y - p.y, p.x - q.x);
    if (v2_max_abs(normal) < 1e-100) normal = p;
    const double depth = v2_dot(normal, p);
    add_wedge(caster, &shadow, ends[depth >= 0], ends[depth < 0]);
    add_border(caster, &shadow, depth >= 0 ? normal : v2_scale(normal, -1), fabs(depth), fabs(depth));
    draw_shadow(caster, &shadow);
}

/* For a box whose sides run along the rows and columns. */
static void shade_behind_box(ShadowCaster *caster, Box2 bounds) {
    const Box2 box = box_from_eye(caster, bounds);
    Shadow shadow;
    if (box2_contains(box2_grown(box, caster->eye_margin), v2(0, 0))) {
        doubt_every_cell(caster);
        return;
    }
    if (!begin_shadow(caster, box, &shadow)) return;
    Vec2 corners[2];
    box2_silhouette(box, corners);
    add_wedge(caster, &shadow, corners[0], corners[1]);
    const Vec2 gap = v2(maximum(box.low.x, -box.high.x), maximum(box.low.y, -box.high.y));
    if (gap.x > 0) add_border(caster, &shadow, v2(box.low.x > 0 ? 1 : -1, 0), gap.x, gap.x);
    if (gap.y > 0) add_border(caster, &shadow, v2(0, box.low.y > 0 ? 1 : -1), gap.y, gap.y);
    draw_shadow(caster, &shadow);
}

/* Cells between the disc's nearest point and the chord that joins its tangents are left in doubt. */
static void shade_behind_disc(ShadowCaster *caster, const Shape *shape) {
    const Vec2 centre = from_eye_in_cells(caster, v3_xy(shape->position));
    const double radius = ((const Round *)shape)->radius * caster->cells_per_unit, distance = v2_length(centre);
    Shadow shadow;
    if (distance - radius <= caster->eye_margin + 1e-6 * radius) {
        doubt_every_cell(caster);
        return;
    }
    if (!begin_shadow(caster, box2_around(centre, radius), &shadow)) return;
    const double tangent_squared = (distance - radius) * (distance + radius);
    const Vec2 turn = v2(sqrt(tangent_squared), radius);
    add_wedge(caster, &shadow, v2_unrotate(centre, turn), v2_rotate(centre, turn));
    add_border(caster, &shadow, centre, (distance - radius) * distance, tangent_squared);
    draw_shadow(caster, &shadow);
}

/* Shades behind the runs of solid tiles in one row. False if no row further from the eye can hide an open cell. */
static bool shade_behind_tile_row(ShadowCaster *caster, const Tiles *tiles, CellRect area, int row) {
    const GridLayout *cells = &tiles->cells;
    if (caster->shadows_since_survey >= SHADOWS_PER_SURVEY) survey_open_cells(caster);
    const Box2 strip = box_from_eye(caster, cells_box(cells, cell_rect(area.first_column, row, area.last_column, row)));
    ColumnSpan span;
    if (!find_open_beyond(caster, box_with_margin(caster, strip), &span)) return false;

    const double unit = 1 / caster->cells_per_unit, x = caster->query->eye.x - cells->origin.x;
    const double left = x + (minimum(span.first - caster->eye.x, 0) - caster->margin) * unit;
    const double right = x + (maximum(span.last - caster->eye.x, 0) + caster->margin) * unit;
    TileRun rest = {nearest_cell(left * tiles->cells_per_unit, cells->columns),
                    nearest_cell(right * tiles->cells_per_unit, cells->columns)};
    for (;;) {
        const int first = rest.first = first_tile_in_run(&tiles->bits, 0, 1, row, rest, true);
        if (first > rest.last) return true;
        rest.first = first_tile_in_run(&tiles->bits, 0, 1, row, rest, false);
        shade_behind_box(caster, cells_box(cells, cell_rect(first, row, rest.first - 1, row)));
    }
}

/* Goes outward from the eye's row, on both sides in turn. */
static void shade_behind_tiles(ShadowCaster *caster, const Tiles *tiles) {
    const Search *search = &caster->section.search;
    const double tolerance = 4 * PC_SURFACE_EPSILON * box2_max_abs(tiles->shape.bounds);
    const CellRect area = cells_under(&tiles->cells, box2_grown(search->area, tolerance));
    const int middle = cells_under(&tiles->cells, box2(search->from, search->from)).first_row;
    shade_behind_tile_row(caster, tiles, area, middle);
    for (int after = middle + 1, before = middle - 1; after <= area.last_row || before >= area.first_row;) {
        if (after <= area.last_row && !shade_behind_tile_row(caster, tiles, area, after++)) after = area.last_row + 1;
        if (before >= area.first_row && !shade_behind_tile_row(caster, tiles, area, before--))
            before = area.first_row - 1;
    }
}

/* Sets what the caster knows of the obstacle in hand. False if no more need be done for it. */
PC_INLINE bool begin_casting(ShadowCaster *caster, const Obstacle *obstacle) {
    const Shape *shape = obstacle_shape(obstacle);
    const ShadowQuery *query = caster->query;
    const double largest = maximum(caster->largest, box2_max_abs(shape->bounds));
    const double bottom = shape_bottom(shape), top = shape_top(shape), tolerance = 16 * PC_SURFACE_EPSILON * largest;
    if (query->lowest > top + tolerance || query->highest < bottom - tolerance) return false;
    caster->is_sure = query->lowest >= bottom && query->highest <= top && !shape->type->faces &&
                      shape->type->kind != SHAPE_SPHERE && !is_one_way(obstacle);
    caster->eye_margin = caster->nearness * largest;
    if (tolerance * caster->cells_per_unit > caster->margin) {
        doubt_every_cell(caster);
        return false;
    }
    return caster->is_sure || !caster->doubts_all;
}

static bool outline_may_hold_eye(const ShadowCaster *caster, const Shape *shape) {
    const Vec3 eye = v2_at_height(v3_xy(caster->query->eye), shape->position.z + shape->height / 2);
    return shape_locate(shape, eye) != LOCATION_OUTSIDE;
}

static void shade_behind_prism(ShadowCaster *caster, const Shape *shape) {
    if (shape->type->kind == SHAPE_BOX) {
        const Vec2 *corners = prism_corners((const Prism *)shape);
        const bool is_unturned = (corners[0].x == corners[1].x && corners[1].y == corners[2].y) ||
                                 (corners[0].y == corners[1].y && corners[1].x == corners[2].x);
        if (is_unturned) {
            shade_behind_box(caster, shape->bounds);
            return;
        }
    }
    if (outline_may_hold_eye(caster, shape)) {
        doubt_every_cell(caster);
    } else {
        shape->type->section(shape, &caster->section);
    }
}

static void shade_behind_obstacle(void *user, const Obstacle *obstacle) {
    ShadowCaster *caster = (ShadowCaster *)user;
    const Shape *shape = obstacle_shape(obstacle);
    const ShapeKind kind = shape->type->kind;
    if (kind == SHAPE_TERRAIN && !caster->query->terrain && box2_contains(shape->bounds, v3_xy(caster->query->eye))) {
        caster->query->terrain = obstacle;
        return;
    }
    if (!begin_casting(caster, obstacle)) return;
    switch (kind) {
    case SHAPE_WALL:
    case SHAPE_POLYGON:
    case SHAPE_BOX: shade_behind_prism(caster, shape); break;
    case SHAPE_CIRCLE:
    case SHAPE_SPHERE: shade_behind_disc(caster, shape); break;
    case SHAPE_TILES: shade_behind_tiles(caster, (const Tiles *)shape); break;
    case SHAPE_TERRAIN:
    case SHAPE_MESH: shade_behind_box(caster, shape->bounds); break;
    }
}

static void shade_behind_wall_edge(void *user, const Obstacle *obstacle, uint32_t edge) {
    ShadowCaster *caster = (ShadowCaster *)user;
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    if (begin_casting(caster, obstacle))
        shade_behind_edge(&caster->section, prism_corners(wall)[edge], prism_edge_end(wall, edge));
}

/* The cells of a grid that lie under the box around the eye and the open cells. */
static CellRect grid_cells_in_use(const ShadowCaster *caster, const Grid *grid) {
    const ColumnSpan span = caster->up_to_row[caster->last_row];
    const Box2 open = box2(v2_sub(v2(span.first, caster->first_row), caster->eye),
                           v2_sub(v2(span.last, caster->last_row), caster->eye));
    const Box2 box = box2_grown(box2_with(open, v2(0, 0)), 2 * caster->margin);
    const Vec2 eye = caster->section.search.from;
    const double unit = 1 / caster->cells_per_unit;
    return cells_under(&grid->cells, box2(v2_mul_add(eye, box.low, unit), v2_mul_add(eye, box.high, unit)));
}

static void shade_behind_grid_cells(ShadowCaster *caster, const Grid *grid, CellRect cells) {
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            if (grid->heads.at[grid_cell(grid, column, row)] &&
                may_hide_open_cell(&caster->section.search, cells_box(&grid->cells, one_cell(column, row))))
                pc_visit_grid_cell(caster->scene_scratch, caster->query->filter, caster->visitor, grid, column, row);
        }
    }
}

/* Goes outward a square ring of cells at a time, so that what is nearest on every side hides the rest. */
static bool shade_behind_grid(void *user, const Grid *grid) {
    ShadowCaster *caster = (ShadowCaster *)user;
    const CellRect middle = cells_under(&grid->cells, box2_around(caster->section.search.from, 0));
    for (int ring = 0;; ring++) {
        if (caster->shadows_since_survey > 0) survey_open_cells(caster);
        if (caster->first_row > caster->last_row) return true;
        const CellRect used = grid_cells_in_use(caster, grid);
        const int left = middle.first_column - ring, right = middle.first_column + ring;
        const int low = middle.first_row - ring, high = middle.first_row + ring;
        if (left < used.first_column && right > used.last_column && low < used.first_row && high > used.last_row)
            return true;
        const CellRect sides[] = {cell_rect(left, low, right, low), cell_rect(left, low + 1, left, high - 1),
                                  cell_rect(right, low + 1, right, high - 1), cell_rect(left, high, right, high)};
        for (int i = 0; i < (ring > 0 ? 4 : 1); i++)
            shade_behind_grid_cells(caster, grid, rect_intersection(sides[i], used));
    }
}

bool pc_cast_shadows(FogPass *pass, ShadowQuery *query, const ShadowMask *mask) {
    const GridLayout *cells = &pass->fog->def.cells;
    FogScratch *scratch = pass->scratch;
    if (!ARRAY_RESERVE(fog_scratch_allocator(pass), scratch->spans, 2 * ((size_t)mask->rows + 1))) return false;
    const Box2 area = box2_with(cells_box(cells, mask->cells), v3_xy(query->eye));
    ShadowCaster caster;
    PC_ZERO(caster);
    caster.query = query;
    caster.mask = *mask;
    caster.cells_per_unit = 1 / cells->size;
    caster.eye =
        v2_scale(from_eye_in_cells(&caster, cells_centre(cells, mask->cells.first_column, mask->cells.first_row)), -1);
    caster.largest = box3_max_abs(box3(area, query->lowest, query->highest));

    /* A line that passes within the tolerance of an obstacle must end within the margin of its shadow, although the gap
     * widens on the way from the obstacle to the cell. */
    const double longest = 2 * v2_max_abs(box2_size(area)) * caster.cells_per_unit;
    const double tolerance = 16 * PC_SURFACE_EPSILON * caster.cells_per_unit; /* times a coordinate */
    caster.margin = LEAST_MARGIN + MARGIN_PER_CELL * longest;
    caster.nearness = tolerance * longest / caster.margin;
    query->terrain = NULL;
    if (tolerance * caster.largest > caster.margin) {
        doubt_every_cell(&caster);
        return true;
    }

    caster.from_row = scratch->spans.at;
    caster.up_to_row = scratch->spans.at + mask->rows + 2;
    caster.last_row = mask->rows - 1;
    survey_open_cells(&caster);
    const Search search = {v3_xy(query->eye), box2_grown(area, caster.margin * cells->size), may_hide_open_cell};
    caster.section.search = search;
    caster.section.edge = shade_behind_edge;
    const Visitor visitor = {&caster.section.search, &caster, shade_behind_obstacle, shade_behind_wall_edge,
                             shade_behind_grid};
    caster.visitor = &visitor;
    caster.scene_scratch = pass->sight->scene_scratch;
    return pc_scene_visit(pass->sight->scene, pass->sight->scene_scratch, query->filter, &visitor);
}
