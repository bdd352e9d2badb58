// A mock of the parts of Defold's SDK that the extension uses.
#pragma once

#include <stdio.h>

extern "C" {
#include <dmsdk/lua/lauxlib.h>
#include <dmsdk/lua/lua.h>
}

namespace dmExtension {
enum Result { RESULT_OK = 0, RESULT_INIT_ERROR = -1 };
struct Params {
    lua_State *m_L;
};
typedef Result (*Callback)(Params *);
void Register(Callback initialize, Callback finalize);
} // namespace dmExtension

#define dmLogError(format, ...) fprintf(stderr, format "\n", __VA_ARGS__)

// The engine calls a function that has the name in ext.manifest.
#define DM_DECLARE_EXTENSION(symbol, name, app_initialize, app_finalize, initialize, update, on_event, finalize)       \
    extern "C" void symbol() { dmExtension::Register(initialize, finalize); }
