-- Usage: luajit bench/lib/level_churn.lua COUNT terrain|boxes closed|dropped
-- Makes levels of about 11 MB in turn, and never calls the collector. Prints the process's peak memory in MB, after a
-- quarter of the levels and after all.
local perception = require "perception"

local SAMPLES, BOXES_A_SIDE = 1025, 150

local count, kind, ending = tonumber(arg[1]), arg[2], arg[3]

local fill = {}

-- It makes next to no Lua values, so the collector gets few turns of its own.
function fill.terrain(world)
  world:add_terrain { columns = SAMPLES, rows = SAMPLES, heights = math.min }
end

function fill.boxes(world)
  for column = 1, BOXES_A_SIDE do
    for row = 1, BOXES_A_SIDE do
      world:add_box { position = { 3 * column, 3 * row }, size = { 1, 1 } }
    end
  end
end

local function peak_megabytes()
  local file = assert(io.open("/proc/self/status"))
  local kilobytes = file:read("*a"):match("VmHWM:%s*(%d+)")
  file:close()
  return kilobytes / 1024
end

for level = 1, count do
  local world = perception.world()
  fill[kind](world)
  assert(not world:line_of_sight({ 3, 3, 1000 }, { 3, 3, -1000 }), "a line missed the level")
  world:update(1 / 60)
  if ending == "closed" then
    world:close()
  end
  if level == math.ceil(count / 4) or level == count then
    print(peak_megabytes())
  end
end
