-- Uses each of the module's Lua parts, with files that come from `read`. It needs only Lua's base and string libraries.
local MAP = [[return {
  type = "map", orientation = "orthogonal", width = 2, height = 1, tilewidth = 8, tileheight = 8,
  tilesets = { { name = "stone", firstgid = 1, tilewidth = 8, tileheight = 8, tilecount = 1, tiles = {} } },
  layers = {
    { type = "tilelayer", name = "Walls", width = 2, height = 1, encoding = "lua", data = { 0, 2147483649 } },
  },
}]]

local function reading(text, options)
  options = options or {}
  options.read = function()
    return text
  end
  return options
end

local function check_rule_files(perception)
  local rules, reload = assert(perception.load_rules("rules.lua", reading "return { eyes = vision { range = 4 } }"))
  local guard = perception.world():add_agent { position = { 0, 0 }, vision = rules.eyes }
  assert(reload() and guard:can_see { 4, 0 } and not guard:can_see { 4.5, 0 })

  for text, expected in pairs {
    ["\nreturn {"] = "rules.lua:2: ",
    ["local reach = 4\nreturn raech"] = "rules.lua:2: unknown name 'raech' (did you mean 'reach'",
    ["\n\nerror({})"] = "rules.lua:3: ",
    ["\nwhile true do end"] = "rules.lua:2: the file was stopped",
    ["local function f() return 1 + f() end\nf()"] = "stack overflow",
  } do
    local result, message = perception.load_rules("rules.lua", reading(text))
    assert(not result and message:find(expected, 1, true), message)
  end
end

local function check_level_files(perception, loaders)
  local world = perception.world { axes = "z-up" }
  world:add_mesh(assert(loaders.obj.load("wall.obj", reading "v 5 -9 -9\nv 5 9 -9\nv 5 0 9\nf 1 2 3\n")))
  assert(world:raycast({ 0, 0 }, { 1, 0 }).distance == 5)

  world = perception.world { axes = "z-up" }
  world:add_terrain(assert(loaders.heightmap.load("hill.pgm", reading "P2 2 2 255 7 7 7 7")))
  assert(world:height_at(0.5, 0.5) == 7)

  world = perception.world()
  assert(loaders.tiled.load(world, "map.lua", reading(MAP, { solid = { "Walls" } })))
  assert(world:raycast({ 0, 4 }, { 1, 0 }).distance == 8)
end

return function(perception, loaders)
  check_rule_files(perception)
  check_level_files(perception, loaders)
  assert(perception.world():record():html():find "<script.*</html>")
  assert(perception.vec(perception.vec(3, 4)):length() == 5)
end
