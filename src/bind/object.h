/* The module's userdata types, and the state that its functions share. */
#ifndef PERCEPTION_BIND_OBJECT_H
#define PERCEPTION_BIND_OBJECT_H

#include "bind/call.h"

/* Every function of the module has these two upvalues, so it keeps nothing in C globals or the registry. */
#define VEC_METATABLE lua_upvalueindex(1)
#define MODULE_TABLE lua_upvalueindex(2)

typedef enum ModuleSlot {
    MODULE_VEC = 1, /* the metatables come first */
    MODULE_WORLD,
    MODULE_OBSTACLE,
    MODULE_AGENT,
    MODULE_VISION,
    MODULE_HEARING,
    MODULE_AWARENESS,
    MODULE_VIEW,
    MODULE_FOG,
    MODULE_GROUP,
    MODULE_LIGHT,
    MODULE_SNAPSHOT,
    MODULE_RECORDING,
    MODULE_MEMBERS,      /* by a class's slot: the table that its __index looks in */
    MODULE_METHOD_NAMES, /* by a class's slot: a list, for error messages */
    MODULE_LAYER_NUMBERS,
    MODULE_LAYER_NAMES,
    MODULE_STATE,
    MODULE_RUN_SCOPE,
    MODULE_ADD_FRAMES, /* see bind/traceback.h */
    MODULE_PCALL,      /* these two are only compared, never called */
    MODULE_XPCALL,
    MODULE_GET_FIELD,
    MODULE_EMPTY_TABLE,  /* shared, so it is never written to */
    MODULE_CLOSED_WORLD, /* the metatable of a world that the game has closed: see bind/ambient.c */
    MODULE_WEAK_KEYS,    /* a metatable */
    MODULE_SLOT_END
} ModuleSlot;

/* There is one for each Lua state that has loaded the module. */
typedef struct ModuleState {
    Library library;
    bool closed;        /* its finalizer has freed the library */
    int callback_depth; /* callback scopes that are open, in all worlds */
    int frozen_scopes;  /* those of them in which the core is running, and so reading profiles */
} ModuleState;

/* An object's first member is the address of its class. Checking that is quicker than fetching its metatable, and
 * cannot be fooled by debug.setmetatable. */
typedef struct Class {
    const char *name;
    ModuleSlot slot;
    const luaL_Reg *methods, *metamethods; /* either may be NULL. Other files add methods with pc_add_methods */
    const char *const *properties;         /* ends with NULL; NULL for none */
    /* The object is at index 1, and `property` is an index into `properties`. */
    void (*get)(lua_State *L, void *object, int property);
    void (*set)(const Arg *value, void *object, int property); /* NULL if read-only */
} Class;

extern const Class pc_vec_class, pc_world_class, pc_obstacle_class, pc_agent_class, pc_vision_class, pc_hearing_class,
    pc_awareness_class, pc_view_class, pc_fog_class, pc_group_class, pc_light_class, pc_snapshot_class,
    pc_recording_class;

static inline const char *article_for(const Class *type) { return strchr("aeiou", type->name[0]) ? "an" : "a"; }

/* NULL if the value is not one of the module's. */
const Class *pc_class_of(lua_State *L, int index);

static inline void *test_object(lua_State *L, int index, const Class *type) {
    void *object = lua_touserdata(L, index);
    if (!object || raw_length(L, index) < sizeof(const Class *)) return NULL;
    return *(const Class **)object == type ? object : NULL;
}

PC_NORETURN void pc_fail_self(Call call, const Class *type);

static inline void *check_self(Call call, const Class *type) {
    void *object = test_object(call.L, 1, type);
    if (!object) pc_fail_self(call, type);
    return object;
}

/* Pushes an object whose first `cleared` bytes, after its class, are zero. */
void *pc_new_object(lua_State *L, const Class *type, size_t size, size_t cleared, int refs);

ModuleState *pc_module_state(lua_State *L);

/* A game's finalizer can run after the module's, and so this can raise an error. */
Library *pc_check_library(Call call);

/* Pushes a function with the module's upvalues. */
void pc_push_function(lua_State *L, lua_CFunction function);

/* Sets functions in the table on top of the stack. */
void pc_set_functions(lua_State *L, const luaL_Reg *functions);

/* Fills the metatable on top of the stack. */
void pc_define_class(lua_State *L, const Class *type);

/* Adds methods to a class that has been defined. */
void pc_add_methods(lua_State *L, const Class *type, const luaL_Reg *methods);

/* Adds functions for the module's own Lua files and tests. The module is on top of the stack. */
void pc_add_private_functions(lua_State *L, const luaL_Reg *functions);

/* Gives weak keys to the table on top of the stack. Runs no Lua. */
static inline void make_keys_weak(lua_State *L) {
    lua_rawgeti(L, MODULE_TABLE, MODULE_WEAK_KEYS);
    lua_setmetatable(L, -2);
}

/* Pushes the table in a ref, making it if there is none. */
void pc_push_table_ref(lua_State *L, int owner, int ref);

#endif
