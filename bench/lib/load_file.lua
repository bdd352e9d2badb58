-- Usage: lua5.4 bench/lib/load_file.lua PATH [merge]
-- Loads a level file into a world. Prints the CPU seconds, the process's peak and remaining memory in MB, and the sum
-- of the distances that some rays travel, by which two loads can be compared.
local megabytes = require "bench.lib.megabytes"
local perception = require "perception"

local path, merge = arg[1], arg[2] == "merge" or nil

local world, direction = perception.world { axes = "z-up" }, { 0, 0, -1 }
local function load_level()
  if path:find "%.obj$" then
    world:add_mesh(assert(require("perception.obj").load(path)))
  elseif path:find "%.raw$" then
    world:add_terrain(assert(require("perception.heightmap").load(path, { scale = 0.01 })))
  else
    direction = { 3, 1, 0 }
    assert(require("perception.tiled").load(world, path, { merge = merge }))
  end
end

local start, distances = os.clock(), 0
load_level()
for ray = 1, 100 do
  distances = distances + assert(world:raycast({ 3.3 * ray, 2.9 * ray, 1000 }, direction)).distance
end
local seconds = os.clock() - start
for _ = 1, 8 do -- LuaJIT halves its buffer for strings in each
  collectgarbage()
end
print(seconds, megabytes "VmHWM", megabytes "VmRSS", distances)
