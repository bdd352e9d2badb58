-- How each sample is read. An attempt returns a result or nil and a message, and raises if the reader breaks a promise.
local build_world = require "perception.internal.cli.build_world"
local heightmap = require "perception.heightmap"
local obj = require "perception.obj"
local perception = require "perception"
local playback = require "perception.internal.cli.playback"
local scene_file = require "perception.internal.cli.scene_file"
local support = require "spec.files.support"
local tiled = require "perception.tiled"

local function ignore() end

local function map(path, options)
  return function(files)
    local world = perception.world()
    options = options or { solid = "walls" }
    options.read = support.reader(files)
    local objects, problem = tiled.objects(path, { read = options.read })
    assert(objects or problem:find(path, 1, true) == 1, "the message of tiled.objects names no file")
    local obstacles, message = tiled.load(world, path, options)
    assert(#world:obstacles() == #(obstacles or {}), "the world holds other obstacles than were returned")
    world:view { origin = { -7, -9 }, range = 100 }
    return obstacles, message
  end
end

-- Whatever is read must be fit to add.
local function fields(load, method, bits)
  return function(files, path)
    local world, result, message = perception.world(), load(path, { read = support.reader(files), bits = bits })
    return result and world[method](world, result), message
  end
end

local function rules(files, path)
  return perception.load_rules(path, { read = support.reader(files) })
end

-- As the command does it, where a mistake is raised as "file:line: message". A long scene is not a hang.
local function scene(files, path, folder)
  local saved = folder .. "/" .. path
  support.write(saved, files[path])
  local file, message = scene_file.read(saved, ignore)
  if not file then
    return nil, message
  end
  local ok, problem = pcall(function()
    local built = build_world.from_scene(file)
    build_world.warnings(built)
    return built.duration > 2 or playback.play(built, ignore, ignore)
  end)
  assert(ok or tostring(problem):sub(1, #saved + 1) == saved .. ":", problem)
  return ok or nil, problem
end

local terrain = fields(heightmap.load, "add_terrain")

return {
  { "map.tmx", map "map.tmx" },
  { "set.tsx", map "map.tmx" },
  { "door.tx", map "map.tmx" },
  { "map.json", map "map.json" },
  { "map.lua", map "map.lua" },
  {
    "isometric.tmx",
    map("isometric.tmx", { solid = "things", layers = "walls", solid_property = "hard", merge = true }),
  },
  { "shape.tx", map("isometric.tmx", { merge = true }) },
  { "hexagonal.json", map("hexagonal.json", { solid = "walls", merge = true }) },
  { "staggered.lua", map("staggered.lua", { solid_property = "hard" }) },
  { "model.obj", fields(obj.load, "add_mesh") },
  { "hills.raw", terrain },
  { "bytes.raw", fields(heightmap.load, "add_terrain", 8) },
  { "binary.pgm", terrain },
  { "several.pgm", terrain },
  { "text.pgm", terrain },
  { "hills.asc", terrain },
  { "rules.lua", rules },
  { "scene.lua", scene },
}
