/* What the native sides share: the clock, and lines of sight and eyes packed for timed loops.
 *
 * Each file here opens its own Lua module, perception.bench.<name>. Lua finds them all, and
 * perception.core, in the one library perception.so, so a new file needs no registering. Only CGAL's is apart. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <lauxlib.h>
#include <lua.h>

#define BENCH_EXPORT __attribute__((visibility("default")))

/* Each side reads the precision that it works in, so that none pays for converting. */
typedef struct Lines {
    size_t count;
    double *doubles; /* x1, y1, x2, y2 of each line */
    float *floats;   /* the same */
    bool *clear;     /* a side's answers */
} Lines;

typedef struct BenchEye {
    double x, y, heading;
} BenchEye;

typedef struct Eyes {
    size_t count;
    BenchEye *items;
} Eyes;

/* Nanoseconds that this thread has run, so that waiting for a busy core does not count. A system call: time whole
 * loops. */
double bench_now(void);

Lines *bench_check_lines(lua_State *L, int index);
const Eyes *bench_check_eyes(lua_State *L, int index);

/* Adds to the end of the list at `index`. A loop over eyes that is given a list does this with each of its answers, and
 * the time of that run is not used. */
void bench_append(lua_State *L, int index, double answer);

/* list[position] of the table at `index`, as a number. */
double bench_number_at(lua_State *L, int index, size_t position);

#ifdef __cplusplus
}
#endif

#endif
