#include "shape/thickness.h"

/* Whether the solid holds a part of the line that crosses none of its surface. Most shapes report such parts. A prism
 * reports only its sides, and terrain does not follow a line far below it. */
static bool holds_unreported_part(const Shape *shape, const Trace *trace, double from, double to) {
    ShapeKind kind = shape->type->kind;
    if (kind != SHAPE_POLYGON && kind != SHAPE_BOX && kind != SHAPE_TERRAIN) return false;
    Location location = shape_locate(shape, trace_point(trace, (from + to) / 2));
    return location >= (kind == SHAPE_TERRAIN ? LOCATION_INSIDE : LOCATION_SURFACE);
}

double pc_length_inside(const Shape *shape, const Trace *trace, const Intersection *touches, uint32_t count) {
    PC_ASSERT(shape->type->locate);
    /* A shape need not report where the line leaves by its top or bottom, so the line is cut there. */
    Slab z_slab;
    Interval within;
    if (trace->is_point || !shape_z_slab(shape, trace, &z_slab) || !trace_over_box(trace, shape->bounds, &within))
        return 0;
    within.enter = maximum(within.enter, z_slab.inside.enter);
    within.leave = minimum(within.leave, z_slab.inside.leave);
    if (within.enter >= within.leave) return 0;

    double total = 0;
    Interval stretch = {within.enter, within.enter};
    for (uint32_t i = 0; i <= count; i++) {
        double enter = i < count ? minimum(touches[i].enter, within.leave) : within.leave;
        if (enter > stretch.leave && !holds_unreported_part(shape, trace, stretch.leave, enter)) {
            total += stretch.leave - stretch.enter;
            stretch.enter = enter;
        }
        stretch.leave = maximum(stretch.leave, i < count ? minimum(touches[i].leave, within.leave) : enter);
    }
    return (total + (stretch.leave - stretch.enter)) * v3_length(trace->step);
}
