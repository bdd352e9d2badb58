-- Checks a library built from perception.c in a Lua state that has next to nothing.
-- Usage: sandbox.lua LIBRARY
local openers = {}
for _, name in ipairs { "", "_tiled", "_obj", "_heightmap" } do
  openers[name] = assert(package.loadlib(arg[1], "luaopen_perception" .. name))
end
local check, load_checks = assert, assert(loadfile "spec/host/sandbox_checks.lua")
local globals, registry, each, jit = _G, debug.getregistry(), pairs, package.loaded.jit
local allowed = {}
for name in
  ([[_G _VERSION assert error getmetatable ipairs math next pairs pcall rawequal rawget rawset select
  setmetatable string table tonumber tostring type unpack xpcall]]):gmatch "%S+"
do
  allowed[name] = globals[name]
end

-- With no library at all, everything works but the loaders.
for name in each(globals) do
  globals[name] = nil
end
registry._LOADED = nil
local bare = openers[""]()
local world = bare.world()
local guard = world:add_agent { position = bare.vec(0, 0), vision = { range = 9 } }
local thief = world:add_agent { position = bare.vec(5, 0) }
world:update(1)
check(guard:sees(thief))
for name in each(globals) do
  check(false, "the module set the global " .. name)
end

-- The loaders need the base, string, table and math libraries, but no way to load code.
for name, value in each(allowed) do
  globals[name] = value
end
registry._LOADED = { jit = jit } -- LuaJIT compiles only where that library has been opened
local tiled = openers._tiled()
local perception = openers[""]()
load_checks()(perception, { tiled = tiled, obj = openers._obj(), heightmap = openers._heightmap() })

local function says(words, result, message)
  check(not result and message:find(words, 1, true), message)
end
says("pass a 'read' function", perception.load_rules "rules.lua")
says(
  "export the map as Lua",
  tiled.load(perception.world(), "map.json", {
    read = function()
      return "{}"
    end,
  })
)
