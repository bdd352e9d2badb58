-- Loads another project's library at the moment that a file needs it.
local source = require "perception.internal.files.source"

local EXPORT_AS_LUA = "export the map as Lua, with its tilesets embedded"
local LIBRARIES = {
  dkjson = { format = "JSON", name = "dkjson", rock = "dkjson", debian = "lua-dkjson", or_else = EXPORT_AS_LUA },
  lxp = { format = "XML", name = "LuaExpat", rock = "luaexpat", debian = "lua-expat", or_else = EXPORT_AS_LUA },
  zlib = {
    format = "compressed tiles",
    name = "lua-zlib",
    rock = "lua-zlib",
    debian = "lua-zlib",
    or_else = "set the map's Tile Layer Format to CSV",
  },
}

---@param module "dkjson"|"lxp"|"zlib"
---@return table
return function(module)
  local ok, library = pcall(require, module)
  if not ok then
    local about = LIBRARIES[module]
    local message = "reading %s needs %s: run 'luarocks install %s' or 'apt install %s', or %s"
    source.refuse(message, about.format, about.name, about.rock, about.debian, about.or_else)
  end
  return library
end
