#include "shape/tile_lines.h"

#include "shape/tile_beam.h"

#define SHORT_LINE_CELLS (TILES_PER_READ - 2) /* on either axis, so that any run of a short line takes one read */
#define FIXED_POINT_BITS 32

/* Whether a line gets farther than its margin into a solid tile of its current strip. */
PC_INLINE bool line_enters_solid(const TileBeam *line, const TileBits *bits) {
    double distance = beam_distance(line, line->strip, 1);
    double from = maximum(distance + line->margin, 0), to = minimum(distance + (1 - line->margin), line->length);
    Vec2 sides = beam_sides(line, from, to);
    TileRun run = tile_run_between(sides.x + line->margin, sides.y - line->margin, bits->strips[0][!line->axis]);
    return from <= to && run_has_solid(bits, 0, line->axis, line->strip, run);
}

static PC_NOINLINE Occlusion test_any_tile_line(const TileBits *bits, Vec2 from, Vec2 to, double margin) {
    Occlusion occlusion = OCCLUSION_CLEAR;
    TileBeam line = beam_along_segment(bits, from, to, margin);
    for (TileRun run; beam_find_solid(&line, bits, &run); line.strip += line.step) {
        if (line_enters_solid(&line, bits)) return OCCLUSION_BLOCKED;
        occlusion = OCCLUSION_UNKNOWN;
    }
    return occlusion;
}

PC_INLINE int64_t to_fixed_point(double cells) { return (int64_t)(cells * (double)((int64_t)1 << FIXED_POINT_BITS)); }

/* Whether any bit is set between two positions in fixed point, which are within one read. */
PC_INLINE bool any_bit_between(const uint8_t *bytes, int64_t low, int64_t high) {
    uint64_t first = (uint64_t)low >> FIXED_POINT_BITS, last = (uint64_t)high >> FIXED_POINT_BITS;
    PC_ASSERT(low >= 0 && first <= last && last - first < TILES_PER_READ);
    return tile_bits_from(bytes, first) << (63 - (last - first)) != 0;
}

/* The usual sight line is short, well within the map, and not along a strip. It needs no clipping, and is walked in
 * fixed point, in the direction in which its position across the strips grows. */
typedef struct ShortTileLine {
    const uint8_t *bytes;
    int64_t offset, stride; /* the position of the first strip's first bit, and its change per strip */
    int64_t first, last;    /* the line's ends, across the strips */
    int64_t border, rise;   /* where it leaves the first strip, and the change of that per strip */
    int64_t padding;        /* the margin as it appears across the strips, where the slope magnifies it */
    int strips;             /* 0 if the line is not of this kind */
} ShortTileLine;

PC_INLINE bool prepare_short_line(ShortTileLine *line, const TileBits *bits, Vec2 from, Vec2 to, double margin) {
    const double ends[2][2] = {{from.x, from.y}, {to.x, to.y}}; /* a table avoids branches */
    Vec2 size = v2(fabs(to.x - from.x), fabs(to.y - from.y));
    int axis = size.y < size.x, ascends = ends[0][!axis] < ends[1][!axis];
    const double *start = ends[!ascends], *end = ends[ascends];
    double length = minimum(size.x, size.y), width = maximum(size.x, size.y);
    double room = minimum(minimum(minimum(from.x, to.x), bits->strips[0][0] - maximum(from.x, to.x)),
                          minimum(minimum(from.y, to.y), bits->strips[0][1] - maximum(from.y, to.y)));
    double slope = width / (length + 1e-30), padding = 4 * margin * slope;
    if (width > SHORT_LINE_CELLS || padding > MAX_TILE_MARGIN || room <= 2 * padding) return false;

    int backward = end[axis] < start[axis], step = 1 - 2 * backward, strip = (int)(start[axis] - step * margin);
    int64_t strip_bits = (int64_t)bits->strips[0][!axis] << FIXED_POINT_BITS;
    line->bytes = bits->bytes[0][axis];
    line->offset = strip * strip_bits;
    line->stride = step * strip_bits;
    line->first = to_fixed_point(start[!axis]);
    line->last = to_fixed_point(end[!axis]);
    line->border = line->first + to_fixed_point((strip + !backward - start[axis]) * step * slope);
    line->rise = to_fixed_point(slope);
    line->padding = to_fixed_point(padding);
    line->strips = ((int)(end[axis] + step * margin) - strip) * step + 1;
    return true;
}

PC_INLINE Occlusion walk_short_line(const ShortTileLine *line) {
    int64_t low = line->first, border = line->border, offset = line->offset, padding = line->padding;
    Occlusion occlusion = OCCLUSION_CLEAR;
    for (int left = line->strips; left > 0; left--, border += line->rise, offset += line->stride) {
        int64_t high = border < line->last ? border : line->last;
        if (any_bit_between(line->bytes, offset + low - padding, offset + high + padding)) {
            if (high - low > 2 * padding &&
                any_bit_between(line->bytes, offset + low + padding, offset + high - padding))
                return OCCLUSION_BLOCKED;
            occlusion = OCCLUSION_UNKNOWN;
        }
        low = high;
    }
    return occlusion;
}

/* Returns the result for a line, unless it is a short one that has yet to be walked. */
PC_INLINE Occlusion start_tile_line(const Tiles *tiles, const Vec3 *a, const Vec3 *b, ShortTileLine *line) {
    double margin = tile_margin(tiles, maximum(v3_max_abs(*a), v3_max_abs(*b)));
    Vec2 from = tile_coordinates(tiles, v3_xy(*a)), to = tile_coordinates(tiles, v3_xy(*b));
    line->strips = 0;
    if (margin > MAX_TILE_MARGIN || v2_max_abs(v2_sub(to, from)) <= margin) return OCCLUSION_UNKNOWN;
    if (tiles->shape.height > 0) {
        double bottom = shape_bottom(&tiles->shape), top = shape_top(&tiles->shape);
        double lowest = minimum(a->z, b->z), highest = maximum(a->z, b->z);
        if (maximum(lowest - top, bottom - highest) > margin * tiles->cells.size) return OCCLUSION_CLEAR;
        if (lowest < bottom || highest > top) return OCCLUSION_UNKNOWN;
    }
    if (prepare_short_line(line, &tiles->bits, from, to, margin)) return OCCLUSION_UNKNOWN;
    return test_any_tile_line(&tiles->bits, from, to, margin);
}

Occlusion pc_tiles_test_fast(const Tiles *tiles, const Vec3 *a, const Vec3 *b) {
    ShortTileLine line;
    Occlusion occlusion = start_tile_line(tiles, a, b, &line);
    return line.strips > 0 ? walk_short_line(&line) : occlusion;
}

/* Starting every line before walking any lets the processor overlap the starts, which a mispredicted end of a walk
 * would otherwise hold up. */
void pc_tiles_test_lines(const Tiles *tiles, const Vec3 *const *from, const Vec3 *const *to, const uint16_t *chosen,
                         uint32_t count, Occlusion *results) {
    PC_ASSERT(count <= TILE_LINES_AT_ONCE);
    ShortTileLine lines[TILE_LINES_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) results[i] = start_tile_line(tiles, from[chosen[i]], to[chosen[i]], &lines[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (lines[i].strips > 0) results[i] = walk_short_line(&lines[i]);
    }
}

/* Ends a line at the point of its nearest hit, and drops what is beyond that from the current run. */
static void end_line_at(TileBeam *line, const TileBits *bits, Vec2 hit, TileRun *run) {
    double along = line->axis == 0 ? hit.x : hit.y, across = line->axis == 0 ? hit.y : hit.x;
    int strip = line->strip;
    beam_set_length(line, bits, clamped((along - line->along) * line->step + line->margin, 0, line->length));
    line->strip = strip;
    TileRun around = tile_run_between(across - line->margin, across + line->margin, bits->strips[0][!line->axis]);
    if (line->low_slope >= 0 && around.last < run->last) run->last = around.last;
    if (line->low_slope < 0 && around.first > run->first) run->first = around.first;
}

bool pc_tiles_trace_near_line(const Tiles *tiles, Trace *trace, const Slab *z_slab, Interval range,
                              TileTracer *trace_one) {
    PC_ASSERT(range.enter <= range.leave);
    const TileBits *bits = &tiles->bits;
    double margin = tile_margin(tiles, trace->tolerance / PC_SURFACE_EPSILON);
    if (margin > MAX_TILE_MARGIN) return false;
    TileBeam line = beam_along_segment(bits, tile_coordinates(tiles, v3_xy(trace_point(trace, range.enter))),
                                       tile_coordinates(tiles, v3_xy(trace_point(trace, range.leave))), margin);
    bool ascends = line.low_slope >= 0;
    for (TileRun run; beam_find_solid(&line, bits, &run); line.strip += line.step) {
        for (;;) {
            int tile = ascends ? first_tile_in_run(bits, 0, line.axis, line.strip, run, true)
                               : last_solid_in_run(bits, line.axis, line.strip, run);
            if (tile < run.first || tile > run.last) break;
            *(ascends ? &run.first : &run.last) = ascends ? tile + 1 : tile - 1;
            trace_one(tiles, trace, z_slab, line.axis == 0 ? line.strip : tile, line.axis == 0 ? tile : line.strip);
            if (trace->done) return true;
            if (trace->found && trace->limit < range.leave)
                end_line_at(&line, bits, tile_coordinates(tiles, v3_xy(trace_point(trace, trace->limit))), &run);
        }
    }
    return true;
}
