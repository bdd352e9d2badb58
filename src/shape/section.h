/* Cutting shapes with a level plane. Each hands over its cross-section as edges and discs, so a view needs to know
 * nothing else about it. */
#ifndef PERCEPTION_SHAPE_SECTION_H
#define PERCEPTION_SHAPE_SECTION_H

#include "base/search.h"

typedef struct Section {
    Search search; /* from the eye; parts in a box that it does not want may be left out, as may sides that face away */
    double level;
    void (*edge)(struct Section *section, Vec2 p, Vec2 q);
    void (*disc)(struct Section *section, Vec2 centre, double radius);
    bool eye_is_on_face; /* set by a shape with no inside, when a face lies in the plane under the eye */
} Section;

#endif
