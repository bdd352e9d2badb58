/* A handle is the Lua value of an agent, obstacle or light. The object itself lives in the core, and the handle holds
 * its id.
 *
 * Every handle keeps its world alive. While the core can still return an id, the world keeps the handle alive too, in a
 * table by the id's index. The handle of a removed object is also a weak key of WORLD_REMOVED, which tells
 * bind/collector.c what the game can still read. */
#ifndef PERCEPTION_BIND_HANDLE_H
#define PERCEPTION_BIND_HANDLE_H

#include "bind/world.h"

typedef struct Handle {
    const Class *type;
    WorldObject *owner;
    Id id;
    uint8_t listens; /* of an agent: a bit for each kind of event that it has handlers for */

    /* Copies of what the core knows. They save calls, and let a handle be printed once its world is closed. */
    bool removed;
    uint8_t shape;   /* of an obstacle: its ShapeKind */
    uint32_t number; /* counts from 1, in order of age */
} Handle;

/* The refs that all handles have. A ref costs every handle 16 bytes, so values that few handles need go in a table of
 * extras, made when first needed. That table then replaces the name in its ref, and holds the name at EXTRA_NAME (nil
 * or false for none). */
enum { HANDLE_WORLD = 1, HANDLE_NAME_OR_EXTRAS, HANDLE_DATA, HANDLE_REFS = HANDLE_DATA };

#define EXTRA_NAME 0

/* In WORLD_REMOVED, a handle has the value `index of its id * HANDLE_KINDS + kind`, so that a sweep need not read it.
 * The kinds are in the order of their tables, from WORLD_AGENTS on. */
enum { AGENT_HANDLE, OBSTACLE_HANDLE, LIGHT_HANDLE, HANDLE_KINDS };

static inline int handle_kind(const Handle *handle) {
    return handle->type == &pc_agent_class   ? AGENT_HANDLE
           : handle->type == &pc_light_class ? LIGHT_HANDLE
                                             : OBSTACLE_HANDLE;
}

/* In this file `world` and `index` are places on the stack, of a world and of a handle. `table` is the ref of the world
 * that holds one type of handle, such as WORLD_AGENTS. */

/* Pushes a handle that has no id yet. Its world is at index 1. */
Handle *pc_new_handle(lua_State *L, const Class *type, WorldObject *owner, int refs);

/* Adding an object takes three steps, with no Lua run between them. The first makes room for the handle, and pushes the
 * table. Then the core adds the object. The last step stores the handle and pops the table, and cannot fail. */
static inline void reserve_handle_slot(lua_State *L, int world, int table, uint32_t slot) {
    push_ref(L, world, table);
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, (int)slot);
}

void pc_store_handle(lua_State *L, int index, const Handle *handle);

/* Adds a handle to WORLD_REMOVED, or takes it out again. Adding can fail, so it comes before the call to the core. Runs
 * no Lua. */
void pc_list_as_removed(lua_State *L, int world, int index, bool is_listed);

/* Stops keeping a handle alive, once the core will not return its id again. It cannot fail. */
void pc_release_handle(lua_State *L, int world, int table, Id id);

/* Pushes the world of a handle, and returns its index. */
static inline int push_world_of(lua_State *L, int index) {
    push_ref(L, index, HANDLE_WORLD);
    return lua_gettop(L);
}

/* Pushes a table of handles, and returns its index. */
static inline int push_handles(lua_State *L, int world, int table) {
    push_ref(L, world, table);
    return lua_gettop(L);
}

/* Pushes the handle of an id that the core has just returned. `handles` is the index of its table. The table has
 * nothing at NO_INDEX, so an id that names nothing gives nil. */
static inline void push_handle_from(lua_State *L, int handles, Id id) {
    lua_rawgeti(L, handles, (int)id.index);
    PC_ASSERT(id.index == NO_INDEX ||
              (lua_isuserdata(L, -1) && id_equal(((const Handle *)lua_touserdata(L, -1))->id, id)));
}

static inline void push_handle(lua_State *L, int world, int table, Id id) {
    if (id.index == NO_INDEX) {
        lua_pushnil(L);
        return;
    }
    push_ref(L, world, table);
    push_handle_from(L, -1, id);
    lua_replace(L, -2);
}

/* Fills the table at `list` with handles, and returns it to Lua. Runs no Lua. */
static inline int return_handles(lua_State *L, int world, int table, IdList ids, int list) {
    int handles = push_handles(L, world, table);
    for (uint32_t i = 0; i < ids.count; i++) {
        push_handle_from(L, handles, ids.at[i]);
        lua_rawseti(L, list, (int)i + 1);
    }
    return return_list(L, list, (int)ids.count);
}

static inline Handle *check_handle_self(Call call, const Class *type) {
    Handle *handle = (Handle *)check_self(call, type);
    check_not_closed(call, handle->owner);
    return handle;
}

/* Raises an error if the world is open and has freed the object. */
void pc_check_not_swept(Call call, const Handle *handle);

/* Call last before asking the core about an object, which may have been removed. */
static inline const World *check_readable(Call call, const Handle *handle) {
    if (handle->removed) pc_check_not_swept(call, handle);
    return check_open(call, handle->owner);
}

/* A handle of this type and world. Its object may have been removed. */
Handle *pc_check_handle(const Arg *arg, const Class *type, const WorldObject *owner);

PC_NORETURN void pc_fail_removed(Call call, int index); /* "call: box #3 has been removed" */
PC_NORETURN void pc_fail_removed_arg(const Arg *arg);   /* "call: 'name' is box #3, which has been removed" */

static inline void check_not_removed(Call call, int index, const Handle *handle) {
    if (handle->removed) pc_fail_removed(call, index);
}

/* Call last before a change to the object whose handle is at index 1. */
static inline World *check_handle_changeable(Call call, const Handle *handle) {
    check_not_removed(call, 1, handle);
    return check_changeable(call, handle->owner);
}

/* `name` and `data`. */
int pc_push_name(lua_State *L, int index); /* returns its type */
void pc_set_name(const Arg *value, int index);
void pc_set_data(const Arg *value, int index);

/* Pushes the handle's table of extras, making it if there is none. */
void pc_push_extras(lua_State *L, int index);

/* "wall", "box" and so on. */
const char *pc_shape_name(ShapeKind kind);

/* Pushes what an object is called in messages: agent "guard", or box #3. */
const char *pc_push_title(lua_State *L, int index);

/* Call first when setting a property of the handle at index 1. */
static inline void check_settable(const Arg *value, const Handle *handle) {
    check_not_closed(value->call, handle->owner);
    if (handle->removed) pc_fail_arg(value, "cannot be set: %s has been removed", pc_push_title(value->call.L, 1));
    check_changeable(value->call, handle->owner);
}

#endif
