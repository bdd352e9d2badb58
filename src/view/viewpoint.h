/* Where a view or scan is taken from, and how far it reaches at each bearing. A bearing is an angle from the heading,
 * in degrees, positive to the right. */
#ifndef PERCEPTION_VIEW_VIEWPOINT_H
#define PERCEPTION_VIEW_VIEWPOINT_H

#include "base/axes.h"
#include "scene/filter.h"

#define MAX_SECTORS (PC_MAX_ZONES + 2)

/* A sector of a circle around the eye, centred on the heading. */
typedef struct Sector {
    double half_angle; /* degrees to each side of the heading */
    double range;
} Sector;

/* An eye, and the area that it would see with no obstacles: the union of its sectors. */
typedef struct Viewpoint {
    Axes axes;
    Vec3 eye;
    double heading;
    Filter filter; /* which obstacles block the view */
    uint32_t sector_count;
    Sector sectors[MAX_SECTORS]; /* each is wider and shorter than the one before */
} Viewpoint;

/* The new viewpoint has no filter, and sees nothing until it is given a sector. */
void pc_viewpoint_init(Viewpoint *viewpoint, Axes axes, Vec3 eye, double heading);

/* Adds a sector `fov` degrees wide. Any sector that lies within another is dropped. */
void pc_viewpoint_add_sector(Viewpoint *viewpoint, double fov, double range);

/* A box around everything that the viewpoint could see. */
Box2 pc_viewpoint_bounds(const Viewpoint *viewpoint);

/* The range of the longest sector. */
static inline double viewpoint_range(const Viewpoint *viewpoint) {
    return viewpoint->sector_count > 0 ? viewpoint->sectors[0].range : 0;
}

static inline bool viewpoint_is_full_circle(const Viewpoint *viewpoint) {
    return viewpoint->sector_count > 0 && viewpoint->sectors[viewpoint->sector_count - 1].half_angle >= 180;
}

/* The unit direction at a bearing. */
static inline Vec2 viewpoint_direction(const Viewpoint *viewpoint, double bearing) {
    Axes axes = viewpoint->axes;
    return axes_direction(axes, viewpoint->heading + bearing * axes_rightward(axes) * axes_heading_sign(axes));
}

/* The sectors' borders divide the view into wedges that each have a single range, numbered from left to right. */
typedef struct Wedge {
    double left, right, range; /* `left` and `right` are bearings */
} Wedge;

static inline int viewpoint_wedge_count(const Viewpoint *viewpoint) { return 2 * (int)viewpoint->sector_count - 1; }

static inline Wedge viewpoint_wedge(const Viewpoint *viewpoint, int index) {
    PC_ASSERT(index >= 0 && index < viewpoint_wedge_count(viewpoint));
    int from_middle = index + 1 - (int)viewpoint->sector_count;
    const Sector *sector = &viewpoint->sectors[from_middle < 0 ? -from_middle : from_middle];
    Wedge wedge = {from_middle > 0 ? sector[-1].half_angle : -sector->half_angle,
                   from_middle < 0 ? -sector[-1].half_angle : sector->half_angle, sector->range};
    return wedge;
}

#endif
