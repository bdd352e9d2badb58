#include "bind/world.h"

#include "bind/module.h"
#include "bind/names.h"

#define SMALLEST_REPORT ((size_t)256 * 1024) /* bytes */

uint32_t pc_anchor(lua_State *L, int world, int index) {
    int handles = push_handles(L, world);
    lua_pushvalue(L, index);
    int handle = luaL_ref(L, handles);
    lua_pop(L, 1);
    return (uint32_t)handle;
}

void pc_release_anchor(lua_State *L, int world, uint32_t handle) {
    luaL_unref(L, push_handles(L, world), (int)handle);
    lua_pop(L, 1);
}

int pc_push_name(lua_State *L, int handle) {
    if (push_ref(L, handle, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE) {
        lua_rawgeti(L, -1, EXTRA_NAME);
        lua_replace(L, -2);
    }
    return lua_type(L, -1);
}

void pc_set_name(const Arg *value, int handle) {
    lua_State *L = value->call.L;
    pc_opt_type(*value, LUA_TSTRING);
    bool has_extras = push_ref(L, handle, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE;
    lua_pushvalue(L, value->index);
    if (has_extras) {
        lua_rawseti(L, -2, EXTRA_NAME);
    } else {
        pop_into_ref(L, handle, HANDLE_NAME_OR_EXTRAS);
    }
    lua_pop(L, 1);
}

void pc_push_extras(lua_State *L, int handle) {
    if (push_ref(L, handle, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    if (push_ref(L, handle, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE) { /* a finalizer made it meanwhile */
        lua_replace(L, -2);
        return;
    }
    lua_rawseti(L, -2, EXTRA_NAME);
    copy_into_ref(L, handle, HANDLE_NAME_OR_EXTRAS, -1);
}

void pc_set_data(const Arg *value, int handle) { copy_into_ref(value->call.L, handle, HANDLE_DATA, value->index); }

const char *pc_push_title(lua_State *L, int handle, const char *kind, uint32_t number) {
    if (pc_push_name(L, handle) == LUA_TSTRING) {
        lua_pushfstring(L, "%s \"%s\"", kind, lua_tostring(L, -1));
    } else {
        lua_pushfstring(L, "%s #%d", kind, (int)number);
    }
    lua_replace(L, -2);
    return lua_tostring(L, -1);
}

void pc_close_if_due(WorldObject *owner) {
    if (!owner->closed || owner->guards > 0) return;
    ARRAY_FREE(&owner->world.allocator, owner->new_poses);
    ARRAY_FREE(&owner->world.allocator, owner->listing);
    pc_world_free(&owner->world);
}

static int make_ballast(lua_State *L) {
    if (lua_islightuserdata(L, 1)) new_userdata(L, *(const size_t *)lua_touserdata(L, 1), 0);
    return 0;
}

/* A userdata that is dropped at once adds to the collector's debt and, unlike a forced step, respects a game that has
 * stopped it. Its pages are never touched, and it is no error if there is no room for it. */
void pc_report_growth(lua_State *L, WorldObject *owner) {
    size_t held = owner->world.allocator.bytes;
    if (held < 2 * owner->bytes_reported + SMALLEST_REPORT) return;
    size_t growth = held - owner->bytes_reported;
    owner->bytes_reported = held;
    if (growth > 256 * SMALLEST_REPORT) growth = 256 * SMALLEST_REPORT;
    int status = call_protected(L, make_ballast, &growth);
    if (status == LUA_ERRMEM) lua_pop(L, 1);
    if (status != 0 && status != LUA_ERRMEM) lua_error(L); /* a finalizer's */
}

int pc_l_world(lua_State *L) {
    static const char *const known[] = {"axes", "raycast", NULL};
    Arg fields = pc_options_at(call_of(L, "world"), 1, known);
    Arg axes_name = arg_field(&fields, "axes"), raycast = arg_field(&fields, "raycast");
    Axes axes = is_given(axes_name) ? pc_check_axes(axes_name) : AXES_SCREEN;
    bool has_raycast = pc_opt_type(raycast, LUA_TFUNCTION);

    Allocator allocator = {NULL, NULL, 0};
    allocator.resize = lua_getallocf(L, &allocator.context);
    WorldObject *owner =
        (WorldObject *)pc_new_object(L, &pc_world_class, sizeof(WorldObject), sizeof(WorldObject), WORLD_REFS);
    int world = lua_gettop(L);
    pc_world_init(&owner->world, allocator, axes, NAME_UNAWARE);
    owner->has_raycast = has_raycast;
    copy_into_ref(L, world, WORLD_RAYCAST, raycast.index);
    for (int ref = WORLD_HANDLES; ref <= WORLD_HANDLERS; ref++) {
        lua_newtable(L);
        pop_into_ref(L, world, ref);
    }
    pc_release_anchor(L, world, pc_anchor(L, world, world)); /* the first release allocates, and later ones must not */
    return 1;
}

/* Gives nil for what is not a world. */
int pc_l_y_is_up(lua_State *L) {
    const World *world = pc_test_world(L, 1);
    if (!world) return 0;
    lua_pushboolean(L, axes_y_is_up(world->scene.axes));
    return 1;
}

static int l_world_collect(lua_State *L) {
    WorldObject *owner = check_world(call_of(L, "__gc"));
    owner->closed = true;
    pc_close_if_due(owner);
    return 0;
}

static int l_world_agents(lua_State *L) {
    Call call = call_of(L, "agents");
    WorldObject *owner = check_world(call);
    int list = pc_push_list(arg_at(call, 2, "list"), 0), handles = push_handles(L, 1), length = 0;
    const Roster *roster = &check_open(call, owner)->roster;
    for (uint32_t rank = 0; rank < roster->agents.count; rank++) {
        const Agent *agent = roster->agents.at[rank];
        if (!agent || agent->removed) continue;
        lua_rawgeti(L, handles, (int)agent->handle);
        lua_rawseti(L, list, ++length);
    }
    return return_list(L, list, length);
}

static int l_world_obstacles(lua_State *L) {
    Call call = call_of(L, "obstacles");
    WorldObject *owner = check_world(call);
    int list = pc_push_list(arg_at(call, 2, "list"), 0), handles = push_handles(L, 1);
    const Scene *scene = &check_open(call, owner)->scene;
    uint32_t count = scene->obstacles.count;
    check_memory(call, ARRAY_RESERVE(scene->allocator, owner->listing, count));
    for (uint32_t i = 0; i < count; i++)
        owner->listing.at[i] = sort_item(0, scene->obstacles.at[i]->serial, scene->obstacles.at[i]);
    sort_items(owner->listing.at, count);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, handles, (int)((const Obstacle *)owner->listing.at[i].item)->handle);
        lua_rawseti(L, list, (int)i + 1);
    }
    return return_list(L, list, (int)count);
}

static const luaL_Reg world_methods[] = {
    {"add_wall", pc_l_add_wall},
    {"add_polygon", pc_l_add_polygon},
    {"add_box", pc_l_add_box},
    {"add_circle", pc_l_add_circle},
    {"add_sphere", pc_l_add_sphere},
    {"add_tiles", pc_l_add_tiles},
    {"add_terrain", pc_l_add_terrain},
    {"add_mesh", pc_l_add_mesh},
    {"ground_at", pc_l_ground_at},
    {"can_place", pc_l_can_place},
    {"fog", pc_l_fog},
    {"add_agent", pc_l_add_agent},
    {"agents", l_world_agents},
    {"obstacles", l_world_obstacles},
    {"set_poses", pc_l_set_poses},
    {"line_of_sight", pc_l_line_of_sight},
    {"raycast", pc_l_raycast},
    {"agents_within", pc_l_agents_within},
    {"view", pc_l_world_view},
    {"scan", pc_l_world_scan},
    {"team_sees", pc_l_team_sees},
    {"noise", pc_l_noise},
    {"check", pc_l_check},
    {"update", pc_l_update},
    {"on", pc_l_world_on},
    {NULL, NULL},
};

static const luaL_Reg world_metamethods[] = {{"__gc", l_world_collect}, {NULL, NULL}};

const Class pc_world_class = {"world", MODULE_WORLD, world_methods, world_metamethods, NULL, NULL, NULL};
