/* perception.bench.batch: packs rows of numbers, and reads back the answers. */
#include "batch.h"

#define BATCH_TYPE "bench.batch"

const Batch *bench_check_batch(lua_State *L, int index, size_t width, size_t answers_each) {
    const Batch *batch = luaL_checkudata(L, index, BATCH_TYPE);
    luaL_argcheck(L, batch->width == width && batch->answers_each == answers_each, index, "wrong kind of batch");
    return batch;
}

/* new({{number, ...}, ...}, answers_each) -> batch, with every answer -1 */
static int l_new(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1), answers_each = (size_t)luaL_checkinteger(L, 2);
    lua_rawgeti(L, 1, 1);
    size_t width = lua_rawlen(L, -1), numbers = count * width, answers = count * answers_each;
    Batch *batch = lua_newuserdata(L, sizeof(Batch) + (numbers + answers) * sizeof(double) + numbers * sizeof(float));
    luaL_newmetatable(L, BATCH_TYPE);
    lua_setmetatable(L, -2);

    double *doubles = (double *)(batch + 1);
    *batch = (Batch){count, width, answers_each, doubles, doubles + numbers, (float *)(doubles + numbers + answers)};
    for (size_t row = 0; row < count; row++) {
        lua_rawgeti(L, 1, (lua_Integer)row + 1);
        luaL_argcheck(L, lua_istable(L, -1) && lua_rawlen(L, -1) == width, 1, "rows of one length expected");
        for (size_t i = 0; i < width; i++) doubles[row * width + i] = bench_number_at(L, -1, i + 1);
        lua_pop(L, 1);
    }
    for (size_t i = 0; i < numbers; i++) batch->floats[i] = (float)doubles[i];
    for (size_t i = 0; i < answers; i++) batch->answers[i] = -1;
    return 1;
}

/* answers(batch) -> a flat list */
static int l_answers(lua_State *L) {
    const Batch *batch = luaL_checkudata(L, 1, BATCH_TYPE);
    lua_newtable(L);
    for (size_t i = 0; i < batch->count * batch->answers_each; i++) bench_append(L, lua_gettop(L), batch->answers[i]);
    return 1;
}

BENCH_EXPORT int luaopen_perception_bench_batch(lua_State *L);

int luaopen_perception_bench_batch(lua_State *L) {
    static const luaL_Reg functions[] = {{"new", l_new}, {"answers", l_answers}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
