// C++ objects owned by Lua, and lists read from it. Lua's errors skip destructors, so read arguments before making one.
#ifndef BENCH_OBJECT_HPP
#define BENCH_OBJECT_HPP

#include "harness.h"

#include <typeinfo>
#include <utility>
#include <vector>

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

// The numbers of the list at `index`, each with `offset` added.
template <typename T> std::vector<T> read_list(lua_State *L, int index, double offset) {
    std::vector<T> list(lua_rawlen(L, index));
    for (size_t i = 0; i < list.size(); i++) list[i] = static_cast<T>(bench_number_at(L, index, i + 1) + offset);
    return list;
}

#endif
