-- Usage: luajit bench/lib/level_churn.lua COUNT terrain|boxes closed|dropped
-- Makes levels of about 11 MB in turn, and never calls the collector. Prints the process's peak memory in MB, after a
-- quarter of the levels and after all.
local megabytes = require "bench.lib.megabytes"
local perception = require "perception"

local SAMPLES, BOXES_A_SIDE = 1025, 150
local ABOVE, BELOW = { 3, 3, 1000 }, { 3, 3, -1000 }

local count, kind, ending = tonumber(arg[1]), arg[2], arg[3]

local fill = {}

local heights = {}
for row = 1, kind == "terrain" and SAMPLES or 0 do
  heights[row] = {}
  for column = 1, SAMPLES do
    heights[row][column] = (row + column) % 7
  end
end

-- It makes next to no Lua values, so the collector gets few turns of its own.
function fill.terrain(world)
  world:add_terrain { heights = heights }
end

function fill.boxes(world)
  for column = 1, BOXES_A_SIDE do
    for row = 1, BOXES_A_SIDE do
      world:add_box { position = { 3 * column, 3 * row }, size = { 1, 1 } }
    end
  end
end

for level = 1, count do
  local world = perception.world()
  fill[kind](world)
  assert(not world:line_of_sight(ABOVE, BELOW), "a line missed the level")
  if ending == "closed" then
    world:close()
  end
  if level == math.ceil(count / 4) or level == count then
    print(megabytes "VmHWM")
  end
end
