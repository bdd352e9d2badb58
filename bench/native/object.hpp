// C++ objects owned by Lua. Lua's errors skip destructors, so read arguments before making one.
#ifndef BENCH_OBJECT_HPP
#define BENCH_OBJECT_HPP

#include "harness.h"

#include <typeinfo>
#include <utility>

template <typename T> T &check_object(lua_State *L, int index) {
    return **static_cast<T **>(luaL_checkudata(L, index, typeid(T).name()));
}

// The userdata holds a pointer, because Lua doesn't align memory as SIMD members need.
template <typename T, typename... Arguments> T &push_object(lua_State *L, Arguments &&...arguments) {
    auto **slot = static_cast<T **>(lua_newuserdata(L, sizeof(void *)));
    *slot = new T(std::forward<Arguments>(arguments)...);
    if (luaL_newmetatable(L, typeid(T).name()) != 0) {
        lua_pushcfunction(L, [](lua_State *state) {
            delete &check_object<T>(state, 1);
            return 0;
        });
        lua_setfield(L, -2, "__gc");
    }
    lua_setmetatable(L, -2);
    return **slot;
}

#endif
