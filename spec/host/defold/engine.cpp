// A mock of Defold: it starts the extension EXTENSION, and runs the scripts that it is given.
#include <dmsdk/sdk.h>

extern "C" {
#include <dmsdk/lua/lualib.h>
void EXTENSION();
}

static dmExtension::Callback initialize_extension, finalize_extension;

void dmExtension::Register(Callback initialize, Callback finalize) {
    initialize_extension = initialize;
    finalize_extension = finalize;
}

int main(int argc, char **argv) {
    EXTENSION();
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    dmExtension::Params params = {L};
    // Defold replaces the searchers, so package.preload is never used.
    bool failed = luaL_dostring(L, "package.loaders = { function() end }") ||
                  initialize_extension(&params) != dmExtension::RESULT_OK || lua_gettop(L) != 0;
    for (int i = 1; i < argc && !failed; i++) failed = luaL_dofile(L, argv[i]);
    if (failed) dmLogError("%s", luaL_optstring(L, -1, "the extension did not start"));
    finalize_extension(&params);
    lua_close(L);
    return failed;
}
