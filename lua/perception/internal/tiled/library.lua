-- Loads another project's library at the moment that a file needs it.
local source = require "perception.internal.files.source"

local EXPORT_AS_LUA = "export the map as Lua, with its tilesets embedded"
local LIBRARIES = {
  dkjson = { "JSON", "dkjson", "dkjson", "lua-dkjson", EXPORT_AS_LUA },
  lxp = { "XML", "LuaExpat", "luaexpat", "lua-expat", EXPORT_AS_LUA },
  zlib = { "compressed tiles", "lua-zlib", "lua-zlib", "lua-zlib", "set the map's Tile Layer Format to CSV" },
}

---@param module "dkjson"|"lxp"|"zlib"
---@return table
return function(module)
  local ok, library = pcall(require, module)
  if not ok then
    local about = LIBRARIES[module]
    local message = "reading %s needs %s: run 'luarocks install %s' or 'apt install %s', or %s"
    source.refuse(message, about[1], about[2], about[3], about[4], about[5])
  end
  return library
end
