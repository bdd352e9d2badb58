/* Each quadrant around the eye starts as one wedge, which moves outward a strip at a time. The solid tiles that it
 * touches are sliced, and their shadows split it into narrower wedges. Wedges are widened by a margin and shadows are
 * narrowed by it, so a tile is left out only if it is hidden by far more than rounding. */
#include "view/tile_sweep.h"

#include "shape/tile_beam.h"

#define MAX_WAITING_WEDGES 48
#define RECENT_TILE_BITS 8
#define FIRST_SINK_CHECK 32       /* cells from the eye */
#define LONG_WEDGE 64             /* cells; a shorter one is not worth clipping to the map */
#define FEWEST_TILES_TO_SWEEP 400 /* from outside, where other obstacles tend to hide most of a small map */
#define SWEEP_ANGLE_MARGIN 1e-8

typedef struct TileWedge {
    double low_slope, high_slope;
    int strip;
    TileRun unshaded;  /* the tiles of that strip that are sliced but have yet to cast shadows; empty on a new strip */
    double next_check; /* the distance at which to ask the sink whether it still sees this far */
} TileWedge;

typedef struct TileSweep {
    Slicer *slicer;
    const Tiles *tiles;
    double tolerance; /* how near a tile's side the eye must be to be on it */
    TileBeam beam;    /* the current wedge */
    TileWedge waiting[MAX_WAITING_WEDGES];
    int waiting_count;
    uint32_t recent[1 << RECENT_TILE_BITS]; /* a hash table of the tiles already sliced, counted from 1 */
} TileSweep;

/* A collision forgets a tile, which costs only time, since a sink accepts the same edge twice. */
static void slice_tile_once(TileSweep *sweep, int column, int row) {
    uint32_t number = (uint32_t)(row * sweep->tiles->cells.columns + column) + 1;
    uint32_t *slot = &sweep->recent[number * 0x9e3779b1u >> (32 - RECENT_TILE_BITS)];
    if (*slot == number) return;
    *slot = number;
    pc_tiles_section_one(sweep->tiles, &sweep->slicer->section, column, row, sweep->tolerance);
}

static void slice_tile_run(TileSweep *sweep, int axis, int strip, TileRun run) {
    for (; run.first <= run.last; run.first += TILES_PER_READ) {
        for (uint64_t solid = tile_run_bits(&sweep->tiles->bits, 0, axis, strip, run, 0); solid; solid &= solid - 1) {
            int tile = run.first + (int)lowest_bit_of_64(solid);
            slice_tile_once(sweep, axis == 0 ? strip : tile, axis == 0 ? tile : strip);
        }
    }
}

/* Whether the sink sees any of the wedge's cross-section at a distance. Only the sink knows of the range, of other
 * obstacles, and of the gaps between a scan's rays. */
static bool sink_sees_wedge(const TileSweep *sweep, double distance) {
    const TileBeam *beam = &sweep->beam;
    const GridLayout *cells = &sweep->tiles->cells;
    Search *search = &sweep->slicer->section.search;
    Vec2 sides = beam_sides(beam, distance, distance);
    double along = beam->along + beam->step * distance;
    Vec2 low = beam->axis == 0 ? v2(along, sides.x) : v2(sides.x, along);
    Vec2 high = beam->axis == 0 ? v2(along, sides.y) : v2(sides.y, along);
    Box2 box = box2(v2_mul_add(cells->origin, low, cells->size), v2_mul_add(cells->origin, high, cells->size));
    return search->wants(search, box2_grown(box, beam->margin * cells->size));
}

/* Shortens a wedge to where it has left through a side of the map. */
static void end_wedge_at_map_side(TileBeam *beam, const TileBits *bits) {
    double above = bits->strips[0][!beam->axis] + 1 - beam->across, below = -1 - beam->across, length = beam->length;
    int strip = beam->strip;
    if (beam->low_slope > 0) length = minimum(length, above / beam->low_slope);
    if (beam->high_slope < 0) length = minimum(length, below / beam->high_slope);
    beam_set_length(beam, bits, maximum(length, 0));
    beam->strip = strip;
}

/* Moves a wedge on to the next strip in which it touches solid tiles, and slices them. False if there is none. */
static bool advance_wedge(TileSweep *sweep, TileWedge *wedge) {
    TileBeam beam = sweep->beam;
    beam.low_slope = sweep->beam.low_slope = wedge->low_slope;
    beam.high_slope = sweep->beam.high_slope = wedge->high_slope;
    beam.strip = wedge->strip;
    if (beam.length > LONG_WEDGE) end_wedge_at_map_side(&beam, &sweep->tiles->bits);
    if (!beam_find_solid(&beam, &sweep->tiles->bits, &wedge->unshaded)) return false;
    wedge->strip = beam.strip;
    double distance = beam_distance(&beam, beam.strip, 1);
    if (distance >= wedge->next_check) {
        if (!sink_sees_wedge(sweep, distance)) return false;
        wedge->next_check = 2 * distance;
    }
    slice_tile_run(sweep, beam.axis, beam.strip, wedge->unshaded);
    return true;
}

/* The slopes, as x and y, between which a run of solid tiles hides all later strips. False if it hides nothing. */
static bool shadow_of_run(const TileBeam *beam, int strip, TileRun solid, Vec2 *shadow) {
    double distance = beam_distance(beam, strip, 1), inset = beam->margin / 2;
    double front = maximum(distance, 0) + inset, back = distance + 1 - inset;
    double low = solid.first + inset - beam->across, high = solid.last + 1 - inset - beam->across;
    if (front >= back) return false;
    *shadow = v2(low / (low < 0 ? front : back), high / (high < 0 ? back : front));
    return true;
}

/* Cuts the shadow of the next run of solid tiles out of a wedge. If that leaves two parts the wider one waits, so each
 * waiting wedge is at least twice as wide as the current one. Returns false if it leaves none. */
static bool shade_wedge(TileSweep *sweep, TileWedge *wedge) {
    const TileBits *bits = &sweep->tiles->bits;
    const TileBeam *beam = &sweep->beam;
    int strip = wedge->strip;
    TileRun solid = wedge->unshaded;
    solid.first = first_tile_in_run(bits, 0, beam->axis, strip, solid, true);
    solid.last = first_tile_in_run(bits, 0, beam->axis, strip, solid, false) - 1;
    PC_ASSERT(solid.first <= solid.last);
    wedge->unshaded.first = solid.last + 1;
    wedge->unshaded.first = first_tile_in_run(bits, 0, beam->axis, strip, wedge->unshaded, true);
    if (wedge->unshaded.first > wedge->unshaded.last) wedge->strip += beam->step;

    Vec2 shadow;
    if (sweep->waiting_count == MAX_WAITING_WEDGES || !shadow_of_run(beam, strip, solid, &shadow)) return true;
    TileWedge before = {
        wedge->low_slope, minimum(shadow.x, wedge->high_slope), strip + beam->step, {0, -1}, wedge->next_check};
    wedge->low_slope = maximum(shadow.y, wedge->low_slope);
    double width_before = before.high_slope - before.low_slope, width_after = wedge->high_slope - wedge->low_slope;
    if (width_before < 0) return width_after >= 0;
    if (width_after >= 0) sweep->waiting[sweep->waiting_count++] = width_before > width_after ? before : *wedge;
    if (width_after < 0 || width_before <= width_after) *wedge = before;
    return true;
}

static void sweep_wedge(TileSweep *sweep, TileWedge wedge) {
    for (;;) {
        bool has_tiles = wedge.unshaded.first <= wedge.unshaded.last || advance_wedge(sweep, &wedge);
        if (has_tiles && shade_wedge(sweep, &wedge)) continue;
        if (sweep->waiting_count == 0) return;
        wedge = sweep->waiting[--sweep->waiting_count];
    }
}

/* Narrows a quadrant's wedge to the directions that are at most 90 degrees from `inward`. */
static void clip_wedge_to_side(const TileBeam *beam, TileWedge *wedge, Vec2 inward) {
    double ahead = (beam->axis == 0 ? inward.x : inward.y) * beam->step + 100 * SWEEP_ANGLE_MARGIN;
    double aside = beam->axis == 0 ? inward.y : inward.x;
    if (aside > 0) wedge->low_slope = maximum(wedge->low_slope, -ahead / aside);
    if (aside < 0) wedge->high_slope = minimum(wedge->high_slope, -ahead / aside);
    if (aside == 0 && ahead < 0) wedge->low_slope = HUGE_VAL;
}

/* Slices the tiles that the eye may touch. They decide which directions are blocked, even from outside the cone. */
static void slice_tiles_at_eye(TileSweep *sweep, Vec2 eye) {
    double margin = sweep->beam.margin;
    TileRun columns = tile_run_between(eye.x - margin, eye.x + margin, sweep->tiles->cells.columns);
    TileRun rows = tile_run_between(eye.y - margin, eye.y + margin, sweep->tiles->cells.rows);
    for (int row = rows.first; row <= rows.last; row++) slice_tile_run(sweep, 1, row, columns);
}

bool pc_sweep_tiles(Slicer *slicer, const Tiles *tiles) {
    const Viewpoint *viewpoint = slicer->viewpoint;
    PC_ASSERT(viewpoint->sector_count > 0);
    if (tiles->cells.columns * tiles->cells.rows < FEWEST_TILES_TO_SWEEP &&
        !box2_contains(tiles->shape.bounds, v3_xy(viewpoint->eye)))
        return false;
    Vec2 eye = tile_coordinates(tiles, v3_xy(viewpoint->eye));
    double farthest = v2_max_abs(eye) + tiles->cells.columns + tiles->cells.rows;
    double reach = minimum(viewpoint_range(viewpoint) * tiles->cells_per_unit + 1, farthest);
    TileSweep sweep;
    TileBeam *beam = &sweep.beam;
    beam->margin = tile_margin(tiles, v3_max_abs(viewpoint->eye)) + SWEEP_ANGLE_MARGIN * reach;
    if (beam->margin > MAX_TILE_MARGIN) return false;
    sweep.slicer = slicer;
    sweep.tiles = tiles;
    sweep.tolerance = shape_tolerance(&tiles->shape, viewpoint->eye);
    sweep.waiting_count = 0;
    PC_ZERO(sweep.recent);
    slice_tiles_at_eye(&sweep, eye);

    /* A cone of up to 180 degrees is the overlap of two half-planes. A wider one is swept all around. */
    double half_angle = viewpoint->sectors[viewpoint->sector_count - 1].half_angle;
    Vec2 inward[2];
    int sides = half_angle <= 90 ? 2 : 0;
    for (int side = 0; side < sides; side++)
        inward[side] = viewpoint_direction(viewpoint, side == 0 ? 90 - half_angle : half_angle - 90);
    for (int quadrant = 0; quadrant < QUADRANTS; quadrant++) {
        beam->axis = quadrant % 2;
        beam->step = quadrant < 2 ? 1 : -1;
        beam->along = beam->axis == 0 ? eye.x : eye.y;
        beam->across = beam->axis == 0 ? eye.y : eye.x;
        beam_set_length(beam, &tiles->bits, reach);
        TileWedge wedge = {-1, 1, beam->strip, {0, -1}, FIRST_SINK_CHECK};
        for (int side = 0; side < sides; side++) clip_wedge_to_side(beam, &wedge, inward[side]);
        if (wedge.low_slope <= wedge.high_slope) sweep_wedge(&sweep, wedge);
    }
    return true;
}
