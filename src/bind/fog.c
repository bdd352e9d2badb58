/* The fog type. */
#include "bind/callbacks.h"
#include "bind/grid_access.h"
#include "bind/module.h"
#include "bind/names.h"

/* Followed in memory by the fog's cells. */
typedef struct FogObject {
    const Class *type;
    WorldObject *owner;
    Fog fog;
} FogObject;

enum { FOG_FIELD_TEAM, FOG_FIELD_POSITION, FOG_FIELD_CELL_SIZE, FOG_FIELD_COLUMNS, FOG_FIELD_ROWS, FOG_FIELD_HEIGHT };

static const char *const fog_fields[] = {"team", "position", "cell_size", "columns", "rows", "height", NULL};

static int l_fog(lua_State *L) {
    Call call = call_of(L, "fog");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, fog_fields), position = arg_field(&fields, "position");
    Vec3 corner = is_given(position) ? check_point(position, owner->axes) : v3(0, 0, 0);
    Fog fog = {{v3_xy(corner), 0, 0, 0}, corner.z, 0, NO_TEAM, LAYER_GROUND};
    fog.cells.size = opt_number(arg_field(&fields, "cell_size"), &pc_cell_size, 1);
    fog.cells.columns = pc_check_whole(arg_field(&fields, "columns"), 1, PC_MAX_GRID_SIDE);
    fog.cells.rows = pc_check_whole(arg_field(&fields, "rows"), 1, PC_MAX_GRID_SIDE);
    fog.height = opt_number(arg_field(&fields, "height"), &pc_coordinate, 0);
    pc_check_grid_limits(call, fog.cells.columns, fog.cells.rows, fog.cells.size);
    fog.team = pc_opt_team(arg_field(&fields, "team"), 1);

    size_t size = sizeof(FogObject) + fog_cell_count(&fog);
    FogObject *object = (FogObject *)pc_new_object(L, &pc_fog_class, size, size, HANDLE_WORLD);
    copy_into_ref(L, lua_gettop(L), HANDLE_WORLD, 1);
    object->owner = owner;
    object->fog = fog;
    check_open(call, owner); /* a finalizer may have closed it, and so dropped its table of fogs */
    push_ref(L, 1, WORLD_FOGS);
    lua_pushvalue(L, -2);
    lua_pushinteger(L, (lua_Integer)fog.team);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    return 1;
}

static FogObject *check_fog(Call call) {
    FogObject *object = (FogObject *)check_self(call, &pc_fog_class);
    check_not_closed(call, object->owner);
    return object;
}

static void run_fog_update(CallbackScope *scope, void *fog) {
    check_status(scope->call, pc_fog_update(scope->owner->core, scope_context(scope), &scope->callbacks, (Fog *)fog));
}

static int l_fog_update(lua_State *L) {
    Call call = call_of(L, "update");
    FogObject *object = check_fog(call);
    check_changeable(call, object->owner);
    pc_with_raycast(call, object->owner, push_world_of(L, 1), INDEX_OBSTACLES, run_fog_update, &object->fog);
    return 0;
}

static int l_fog_get(lua_State *L) {
    static const char *const states[] = {"hidden", "explored", "visible"};
    Call call = call_of(L, "get");
    const Fog *fog = &check_fog(call)->fog;
    int column = pc_check_whole(arg_at(call, 2, "column"), 1, fog->cells.columns);
    int row = pc_check_whole(arg_at(call, 3, "row"), 1, fog->cells.rows);
    lua_pushstring(L, states[fog_state(*fog_cell(fog, column - 1, row - 1))]);
    return 1;
}

static int l_fog_bytes(lua_State *L) {
    static const uint8_t shades[] = {0, 128, 255};
    const Fog *fog = &check_fog(call_of(L, "bytes"))->fog;
    size_t count = fog_cell_count(fog);
    uint8_t *bytes = (uint8_t *)new_userdata(L, count, 0);
    for (size_t i = 0; i < count; i++) bytes[i] = shades[fog_state(fog_cell(fog, 0, 0)[i])];
    lua_pushlstring(L, (const char *)bytes, count);
    return 1;
}

static void get_fog_field(lua_State *L, void *self, int field) {
    const FogObject *object = (const FogObject *)self;
    const Fog *fog = &object->fog;
    check_not_closed(call_of(L, "fog"), object->owner);
    switch (field) {
    case FOG_FIELD_TEAM: pc_push_team(L, push_world_of(L, 1), fog->team); break;
    case FOG_FIELD_POSITION: push_point(L, object->owner->axes, v2_at_height(fog->cells.origin, fog->level)); break;
    case FOG_FIELD_CELL_SIZE: lua_pushnumber(L, fog->cells.size); break;
    case FOG_FIELD_COLUMNS: lua_pushinteger(L, fog->cells.columns); break;
    case FOG_FIELD_ROWS: lua_pushinteger(L, fog->cells.rows); break;
    default: lua_pushnumber(L, fog->height); break;
    }
}

static const luaL_Reg fog_methods[] = {
    {"update", l_fog_update}, {"get", l_fog_get}, {"bytes", l_fog_bytes}, {NULL, NULL}};

const Class pc_fog_class = {"fog", MODULE_FOG, fog_methods, NULL, fog_fields, get_fog_field, NULL};

void pc_open_fog(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"fog", l_fog}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
