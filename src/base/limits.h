/* How large things may be, and how much rounding a comparison allows for. */
#ifndef PERCEPTION_BASE_LIMITS_H
#define PERCEPTION_BASE_LIMITS_H

#define PC_MAX_COORDINATE 1e12
#define PC_MIN_CELL_SIZE 1e-9
#define PC_MAX_AGENTS 4000000
#define PC_MAX_OBSTACLES 4000000
#define PC_MAX_LIGHTS 100000
#define PC_MAX_POINTS 1000000 /* of one wall or polygon */
#define PC_MAX_SIGHT_POINTS 1024
#define PC_MAX_IGNORED 1024 /* by one agent. Each obstacle in its way is looked up in the whole list */
#define PC_MAX_ZONES 64
#define PC_MAX_STATES 32       /* of an awareness, "unaware" included */
#define PC_MAX_NAMES 1000000   /* in one table of names */
#define PC_MAX_RAYS 1000000    /* of a fan or scan */
#define PC_MAX_BISECTIONS 64   /* between two rays of a fan */
#define PC_MAX_PATCHES 4000000 /* of a view at a target's height */
#define PC_MAX_TRIANGLES 10000000
#define PC_MAX_VERTICES 30000000
#define PC_MAX_GRID_SIDE 1000000
#define PC_MAX_GRID_CELLS 70000000 /* of tiles, terrain or fog: 8,193 x 8,193 fits */

/* Of one view at a target's height. A ray that is cut into n pieces takes n sight lines, each of which may pass about n
 * obstacles. So its work counts as (n + PC_PLANE_RAY_OVERHEAD) squared. */
#define PC_MAX_PLANE_WORK 4e9
#define PC_PLANE_RAY_OVERHEAD 32

/* Of one placement map: the patches and probes of all the sites that it leaves to can_place. */
#define PC_MAX_MAP_SAMPLES 250000000

/* Of one search for the paths of a noise. Work counts 1 for each eight legs that are culled, and 32 or more for one
 * that is traced. */
#define PC_MAX_SOUND_EDGES 65536
#define PC_MAX_SOUND_WORK 100000000

#define PC_ANGLE_EPSILON 1e-9  /* degrees */
#define PC_RATIO_EPSILON 1e-12 /* of a distance or other limit */
#define PC_TIME_EPSILON 1e-9   /* seconds; so that twelve steps of 1/60 add up to 0.2 */

/* A point is on a surface when it is nearer to it than this share (2^-40) of the largest coordinate involved. */
#define PC_SURFACE_EPSILON (1.0 / 1099511627776.0)

#endif
