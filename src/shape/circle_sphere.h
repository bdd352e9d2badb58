/* Solid upright cylinders (circles) and spheres. */
#ifndef PERCEPTION_SHAPE_CIRCLE_SPHERE_H
#define PERCEPTION_SHAPE_CIRCLE_SPHERE_H

#include "shape/shape.h"

typedef struct Round {
    Shape shape;
    double radius;
} Round;

void pc_round_init(Round *round_shape, ShapeKind kind, double radius);

#endif
