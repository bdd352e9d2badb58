-- Checks a library built from perception.c, with no Lua file on the search path.
-- Usage: single_file.lua LIBRARY_PATTERN, such as "dist/?.so"
package.path, package.cpath = "", arg[1]

local function forget_modules()
  for _, modules in ipairs { package.loaded, package.preload } do
    for name in pairs(modules) do
      if name:find "^perception" then
        modules[name] = nil
      end
    end
  end
end

-- Each must load as a game's first require, and also from package.preload alone.
for _, name in ipairs { "tiled", "obj", "heightmap", "love" } do
  forget_modules()
  package.cpath = arg[1]
  assert(type(require("perception." .. name)) == "table", name)

  forget_modules()
  require "perception"
  package.cpath = ""
  assert(type(require("perception." .. name)) == "table", name)
end

local perception = require "perception"
local function reading(text)
  return {
    read = function()
      return text
    end,
  }
end

local world = perception.world { axes = "z-up" }
world:add_mesh(assert(require("perception.obj").load("wall.obj", reading "v 5 -9 -9\nv 5 9 -9\nv 5 0 9\nf 1 2 3\n")))
assert(world:raycast({ 0, 0 }, { 1, 0 }).distance == 5)

local rules = assert(perception.load_rules("rules.lua", reading "return { eyes = vision { range = 4 } }"))
local guard = world:add_agent { position = { 0, 0 }, vision = rules.eyes }
assert(guard:can_see { 4, 0 } and not guard:can_see { 4.5, 0 })

-- An error crosses the library's frames, by longjmp or as a C++ exception.
local ok, message = pcall(perception.vision, { range = 1, fovv = 90 })
assert(not ok and message:find("did you mean 'fov'", 1, true), message)
