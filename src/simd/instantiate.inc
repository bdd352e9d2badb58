/* Includes the file named by KERNELS once for each kind of lanes. There, KERNEL(name) names a function or type of that
 * build, and KERNEL_TARGET goes before each function. */

#define Lanes Narrow
#define LANES(operation) narrow_##operation
#define LANES_WIDTH NARROW_WIDTH
#define Doubles NarrowDoubles
#define DOUBLES(operation) narrow_doubles_##operation
#define DOUBLES_WIDTH NARROW_DOUBLES_WIDTH
#define KERNEL(name) name##_narrow
#define KERNEL_TARGET
#include KERNELS
#undef Lanes
#undef LANES
#undef LANES_WIDTH
#undef Doubles
#undef DOUBLES
#undef DOUBLES_WIDTH
#undef KERNEL
#undef KERNEL_TARGET

#ifdef WIDE_WIDTH
#define Lanes Wide
#define LANES(operation) wide_##operation
#define LANES_WIDTH WIDE_WIDTH
#define Doubles WideDoubles
#define DOUBLES(operation) wide_doubles_##operation
#define DOUBLES_WIDTH WIDE_DOUBLES_WIDTH
#define KERNEL(name) name##_wide
#define KERNEL_TARGET WIDE_TARGET
#include KERNELS
#undef Lanes
#undef LANES
#undef LANES_WIDTH
#undef Doubles
#undef DOUBLES
#undef DOUBLES_WIDTH
#undef KERNEL
#undef KERNEL_TARGET
#endif

#undef KERNELS
