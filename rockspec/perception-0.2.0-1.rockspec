rockspec_format = "3.0"
package = "perception"
version = "0.2.0-1"

-- `make rock` makes this archive from the checkout and packs it into the source rock.
source = { url = "perception-0.2.0.tar.gz" }

description = {
  summary = "Sight, light, sound and fog of war for game characters",
  detailed = "Describe obstacles and agents, call world:update, and learn who sees and hears whom. The core is C11.",
  license = "MIT",
  labels = { "gamedev" },
}

dependencies = { "lua >= 5.1, < 5.6" }

-- The builtin build would drop the compiler flags that keep results the same on every CPU.
build = {
  type = "make",
  variables = {
    OUT = "build/luarocks",
    CFLAGS = "$(CFLAGS)",
    LIBFLAG = "$(LIBFLAG)",
    LUA_INCDIR = "$(LUA_INCDIR)",
  },
  install_target = "install-module",
  install = { bin = { perception = "tools/command.lua" } },
  install_variables = { INSTALL_LIBDIR = "$(LIBDIR)", INSTALL_LUADIR = "$(LUADIR)" },
  copy_directories = {},
  platforms = {
    windows = {
      variables = { LIB_EXTENSION = "dll", LUA_LIBRARY = "$(LUA_LIBDIR)/$(LUALIB)", LDFLAGS = "-static-libgcc" },
    },
  },
}
