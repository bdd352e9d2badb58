/* What the native sides share: the clock, and lines of sight packed for timed loops.
 *
 * Each file here opens its own Lua module, perception.bench.<name>. Lua finds them all, and
 * perception.core, in the one library perception.so, so a new file needs no registering. */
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

/* Nanoseconds that this thread has run, so that waiting for a busy core does not count. A system call: time whole
 * loops. */
double bench_now(void);

Lines *bench_check_lines(lua_State *L, int index);

/* list[position] of the table at `index`, as a number. */
double bench_number_at(lua_State *L, int index, size_t position);

#ifdef __cplusplus
}
#endif

#endif
