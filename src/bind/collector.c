#include "bind/collector.h"

/* A sweep has to visit every removed handle that the game still holds, so it waits until enough credit has been earned.
 * That keeps its cost constant per call. One credit pays for one handle. An add or a removal earns one, and so does
 * each BYTES_PER_CREDIT by which the core grows. */
#define CREDIT_PER_UPDATE 16
#define BYTES_PER_CREDIT 256
#define SLOTS_PER_CREDIT 32 /* a sweep also passes over empty slots, which is much quicker */
#define LEAST_SWEEP_COST 16

#define SMALLEST_REPORT ((size_t)256 * 1024) /* bytes */
#define LARGEST_REPORT (256 * SMALLEST_REPORT)

/* Returns how many it marked. A key leaves a weak table only once no finalizer can reach it either. */
static size_t mark_removed_handles(lua_State *L, World *core, int world) {
    static void (*const mark[HANDLE_KINDS])(World *, uint32_t) = {pc_agent_mark, pc_obstacle_mark, pc_light_mark};
    size_t count = 0;
    int removed = push_handles(L, world, WORLD_REMOVED);
    for (lua_pushnil(L); lua_next(L, removed); lua_pop(L, 1), count++) {
        uint32_t value = (uint32_t)lua_tointeger(L, -1);
        mark[value % HANDLE_KINDS](core, value / HANDLE_KINDS);
    }
    lua_pop(L, 1);
    return count;
}

/* Growth earns credit. Shrinking lowers the reported figure, so that growing again is reported again. */
static void measure_core(WorldObject *owner) {
    CollectorState *collector = &owner->collector;
    size_t held = pc_bytes_held(owner);
    if (held > collector->bytes_seen) collector->credit += (held - collector->bytes_seen) / BYTES_PER_CREDIT;
    if (held < collector->bytes_reported) collector->bytes_reported = held;
    collector->bytes_seen = held;
}

static void sweep_if_paid_for(lua_State *L, WorldObject *owner, int world) {
    CollectorState *collector = &owner->collector;
    size_t cost = LEAST_SWEEP_COST + collector->marked + collector->most_slots / SLOTS_PER_CREDIT;
    if (!collector->has_removed || collector->credit < cost || owner->depth > 0 || owner->closed) return;
    collector->marked = mark_removed_handles(L, owner->core, world);
    pc_world_sweep(owner->core);
    collector->has_removed = collector->marked > 0;
    collector->credit = 0;
    measure_core(owner);
}

static int make_gc_pressure(lua_State *L) {
    if (!lua_islightuserdata(L, 1)) return 0;
    size_t bytes = *(const size_t *)lua_touserdata(L, 1);
    new_userdata(L, bytes, 0);
    lua_pop(L, 1);
    offer_gc_steps(L, bytes);
    return 0;
}

/* A userdata that is dropped at once adds to the collector's debt and, unlike a forced step, respects a game that has
 * stopped it. Its pages are never touched, and it is no error if there is no room for it. */
static void report_growth(lua_State *L, CollectorState *collector) {
    if (collector->bytes_seen / 2 < collector->bytes_reported + SMALLEST_REPORT / 2) return;
    size_t growth = collector->bytes_seen - collector->bytes_reported;
    collector->bytes_reported = collector->bytes_seen;
    if (growth > LARGEST_REPORT) growth = LARGEST_REPORT;
    int status = call_protected(L, make_gc_pressure, &growth);
    if (status == LUA_ERRMEM) lua_pop(L, 1);
    if (status != 0 && status != LUA_ERRMEM) lua_error(L); /* a finalizer raised it */
}

static void after_growth(lua_State *L, WorldObject *owner, int world, size_t credit) {
    if (owner->closed) return;
    owner->collector.credit += credit;
    measure_core(owner);
    report_growth(L, &owner->collector);
    sweep_if_paid_for(L, owner, world);
}

void pc_after_add(lua_State *L, WorldObject *owner, int world) { after_growth(L, owner, world, 1); }

void pc_after_update(lua_State *L, WorldObject *owner, int world) { after_growth(L, owner, world, CREDIT_PER_UPDATE); }

void pc_after_remove(lua_State *L, WorldObject *owner, int world) {
    owner->collector.has_removed = true;
    owner->collector.credit++;
    sweep_if_paid_for(L, owner, world);
}
