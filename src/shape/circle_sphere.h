/* Solid upright cylinders (circles) and spheres. */
#ifndef PERCEPTION_SHAPE_CIRCLE_SPHERE_H
#define PERCEPTION_SHAPE_CIRCLE_SPHERE_H

#include "shape/shape.h"

/* The position is a sphere's centre, or the centre of a cylinder's base. */
typedef struct Round {
    Shape shape;
    double radius;
} Round;

void pc_round_init(Round *round_shape, ShapeKind kind, double radius);

#endif
