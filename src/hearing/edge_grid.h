/* Finds the edges of an outline that are near a point. */
#ifndef PERCEPTION_HEARING_EDGE_GRID_H
#define PERCEPTION_HEARING_EDGE_GRID_H

#include "hearing/sound.h"

/* Call after adding edges. False when memory runs out. */
bool pc_outline_index(SoundOutline *outline, Allocator *allocator);

/* Lists in outline->nearby the edges whose bounds touch a box, each once, in no order. */
void pc_outline_find_near(SoundOutline *outline, Box2 box);

static inline SoundEdge sound_edge(SoundEdgeKind kind, Vec2 p, Vec2 q, double radius, double scale) {
    SoundEdge edge;
    PC_ZERO(edge);
    edge.kind = kind;
    edge.p = p;
    edge.q = q;
    edge.radius = radius;
    edge.scale = scale;
    edge.bounds = box2_grown(box2_spanning(p, q), radius * RIM_RADIUS + 16 * PC_SURFACE_EPSILON * scale);
    return edge;
}

/* From the edge, or from the rim of a disc. */
static inline double distance_to_edge(const SoundEdge *edge, Vec2 point) {
    return fabs(sqrt(segment_distance_squared(edge->p, edge->q, point)) - edge->radius);
}

#endif
