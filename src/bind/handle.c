#include "bind/handle.h"

Handle *pc_new_handle(lua_State *L, const Class *type, WorldObject *owner, int refs) {
    Handle *handle = (Handle *)pc_new_object(L, type, sizeof(Handle), sizeof(Handle), refs);
    copy_into_ref(L, lua_gettop(L), HANDLE_WORLD, 1);
    handle->owner = owner;
    return handle;
}

void pc_store_handle(lua_State *L, int index, const Handle *handle) {
    CollectorState *collector = &handle->owner->collector;
    if (handle->id.index > collector->most_slots) collector->most_slots = handle->id.index;
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (int)handle->id.index);
    lua_pop(L, 1);
}

void pc_list_as_removed(lua_State *L, int world, int index, bool is_listed) {
    push_ref(L, world, WORLD_REMOVED);
    lua_pushvalue(L, index);
    if (is_listed) {
        const Handle *handle = (const Handle *)lua_touserdata(L, index);
        lua_pushinteger(L, (lua_Integer)handle->id.index * HANDLE_KINDS + handle_kind(handle));
    } else {
        lua_pushnil(L);
    }
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* The slot becomes false, not nil, so that the table stays a plain array. */
void pc_release_handle(lua_State *L, int world, int table, Id id) {
    push_ref(L, world, table);
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, (int)id.index);
    lua_pop(L, 1);
}

void pc_check_not_swept(Call call, const Handle *handle) {
    static bool (*const exists[HANDLE_KINDS])(const World *, Id) = {pc_agent_exists, pc_obstacle_exists,
                                                                    pc_light_exists};
    if (handle->owner->closed || exists[handle_kind(handle)](handle->owner->core, handle->id)) return;
    pc_fail(call, "the %s has been removed and garbage-collected", handle->type->name);
}

Handle *pc_check_handle(const Arg *arg, const Class *type, const WorldObject *owner) {
    lua_State *L = arg->call.L;
    Handle *handle = (Handle *)test_object(L, arg->index, type);
    if (!handle) {
        const char *got = pc_push_description(L, arg->index);
        pc_fail_arg(arg, "must be %s %s, got %s", article_for(type), type->name, got);
    }
    if (handle->owner != owner) pc_fail_arg(arg, "is %s %s of another world", article_for(type), type->name);
    if (handle->removed) pc_check_not_swept(arg->call, handle);
    return handle;
}

void pc_fail_removed(Call call, int index) { pc_fail(call, "%s has been removed", pc_push_title(call.L, index)); }

void pc_fail_removed_arg(const Arg *arg) {
    pc_fail_arg(arg, "is %s, which has been removed", pc_push_title(arg->call.L, arg->index));
}

int pc_push_name(lua_State *L, int index) {
    if (push_ref(L, index, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE) {
        if (push_item(L, -1, EXTRA_NAME) == LUA_TBOOLEAN) {
            lua_pop(L, 1);
            lua_pushnil(L);
        }
        lua_replace(L, -2);
    }
    return lua_type(L, -1);
}

void pc_set_name(const Arg *value, int index) {
    lua_State *L = value->call.L;
    pc_opt_type(*value, LUA_TSTRING);
    bool has_extras = push_ref(L, index, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE;
    lua_pushvalue(L, value->index);
    if (has_extras) {
        lua_rawseti(L, -2, EXTRA_NAME);
    } else {
        pop_into_ref(L, index, HANDLE_NAME_OR_EXTRAS);
    }
    lua_pop(L, 1);
}

void pc_push_extras(lua_State *L, int index) {
    if (push_ref(L, index, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    if (push_ref(L, index, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE) { /* a finalizer made it meanwhile */
        lua_replace(L, -2);
        return;
    }
    lua_rawseti(L, -2, EXTRA_NAME);
    copy_into_ref(L, index, HANDLE_NAME_OR_EXTRAS, -1);
}

void pc_set_data(const Arg *value, int index) { copy_into_ref(value->call.L, index, HANDLE_DATA, value->index); }

const char *pc_shape_name(ShapeKind kind) {
    static const char *const names[] = {"wall", "polygon", "box", "circle", "sphere", "tiles", "terrain", "mesh"};
    return names[kind];
}

const char *pc_push_title(lua_State *L, int index) {
    const Handle *handle = (const Handle *)lua_touserdata(L, index);
    const char *kind =
        handle->type == &pc_obstacle_class ? pc_shape_name((ShapeKind)handle->shape) : handle->type->name;
    if (pc_push_name(L, index) == LUA_TSTRING) {
        lua_pushfstring(L, "%s \"%s\"", kind, lua_tostring(L, -1));
    } else {
        lua_pushfstring(L, "%s #%d", kind, (int)handle->number);
    }
    lua_replace(L, -2);
    return lua_tostring(L, -1);
}
