/* Opens perception.core. */
#include "bind/module.h"

#include "bind/guard.h"
#include "bind/names.h"
#include "bind/point.h"

#if defined(_WIN32)
#define PC_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define PC_EXPORT __attribute__((visibility("default")))
#else
#define PC_EXPORT
#endif

static const Class *const classes[] = {&pc_vec_class,       &pc_world_class,  &pc_obstacle_class,
                                       &pc_agent_class,     &pc_vision_class, &pc_hearing_class,
                                       &pc_awareness_class, &pc_view_class,   &pc_fog_class};

static const luaL_Reg constructors[] = {
    {"vec", pc_l_vec},         {"world", pc_l_world},         {"vision", pc_l_vision},
    {"hearing", pc_l_hearing}, {"awareness", pc_l_awareness}, {NULL, NULL}};

static const luaL_Reg private_functions[] = {
    {"kind_of", pc_l_kind_of}, {"redefine", pc_l_redefine}, {"y_is_up", pc_l_y_is_up}, {NULL, NULL}};

const Class *pc_class_of(lua_State *L, int index) {
    for (size_t i = 0; i < PC_COUNT(classes); i++) {
        if (test_object(L, index, classes[i])) return classes[i];
    }
    return NULL;
}

/* Runs with the module's upvalues, to hand them on. */
static int build_module(lua_State *L) {
    for (size_t i = 0; i < PC_COUNT(classes); i++) {
        if (classes[i] == &pc_vec_class) {
            lua_pushvalue(L, VEC_METATABLE);
        } else {
            lua_newtable(L);
        }
        pc_define_class(L, classes[i]);
        lua_rawseti(L, MODULE_TABLE, (int)classes[i]->slot);
    }
    memset(new_userdata(L, sizeof(ModuleState), 0), 0, sizeof(ModuleState));
    lua_rawseti(L, MODULE_TABLE, MODULE_STATE);
    pc_push_function(L, pc_run_guarded);
    lua_rawseti(L, MODULE_TABLE, MODULE_RUN_GUARDED);
    pc_push_function(L, pc_get_field);
    lua_rawseti(L, MODULE_TABLE, MODULE_GET_FIELD);
    lua_newtable(L);
    lua_rawseti(L, MODULE_TABLE, MODULE_NO_OPTIONS);
    pc_open_layers(L);

    lua_newtable(L);
    pc_set_functions(L, constructors);
    pc_set_functions(L, pc_sector_functions());
    lua_newtable(L);
    pc_set_functions(L, private_functions);
    lua_setfield(L, -2, "private");
    return 1;
}

PC_EXPORT int luaopen_perception_core(lua_State *L);

int luaopen_perception_core(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, MODULE_SLOT_END, 0);
    lua_pushcclosure(L, build_module, 2);
    lua_call(L, 0, 1);
    return 1;
}
