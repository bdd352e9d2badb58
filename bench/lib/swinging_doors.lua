-- 200 doors that swing in the rooms of a level.
local crowd = require "bench.lib.crowd"
local geometry = require "bench.lib.geometry"
local new_random = require "bench.lib.random"

---@class bench.SwingingDoors
---@field doors { hinge: number[] }[]
---@field frames { headings: number[], lines: number[][] }[]
local SwingingDoors = {}
SwingingDoors.__index = SwingingDoors

local DOORS, WIDTH = 200, 64
-- How far a hinge is from a monster or an item, along each axis.
local REACH = 64
local SWING_DEGREES, SWING_SECONDS = 90, 2

-- A hinge is in sight of its monster or item, and so in the same room.
local function hang_doors(level)
  local random, places, world, doors = new_random(), crowd.places(level), geometry.world(level), {}
  while #doors < DOORS do
    local place = places[math.ceil(random(0, #places))]
    local hinge = { place[1] + random(-REACH, REACH), place[2] + random(-REACH, REACH) }
    if world:line_of_sight({ place[1], place[2] }, hinge) then
      doors[#doors + 1] = { hinge = hinge, ajar = random(0, 360), phase = random(0, 2 * math.pi) }
    end
  end
  return doors
end

-- For each frame, every door's heading and the line that it then covers.
local function swing(doors, frame_count)
  local frames = {}
  for frame = 1, frame_count do
    local headings, lines, turn = {}, {}, 2 * math.pi * frame * crowd.FRAME_SECONDS / SWING_SECONDS
    for index, door in ipairs(doors) do
      headings[index] = door.ajar + SWING_DEGREES / 2 * math.sin(door.phase + turn)
      local x, y, angle = door.hinge[1], door.hinge[2], math.rad(headings[index])
      lines[index] = { x, y, x + WIDTH * math.cos(angle), y + WIDTH * math.sin(angle) }
    end
    frames[frame] = { headings = headings, lines = lines }
  end
  return frames
end

---@param level bench.Level
---@param frame_count integer
---@return bench.SwingingDoors
function SwingingDoors.new(level, frame_count)
  local doors = hang_doors(level)
  return setmetatable({ doors = doors, frames = swing(doors, frame_count) }, SwingingDoors)
end

---@param world table
---@return fun(frame: integer) swing turns every door as it stands in that frame
function SwingingDoors:add_to(world)
  local walls, frames = {}, self.frames
  for index, door in ipairs(self.doors) do
    walls[index] =
      world:add_wall { points = { 0, 0, WIDTH, 0 }, position = door.hinge, heading = frames[1].headings[index] }
  end
  return function(frame)
    local headings = frames[frame].headings
    for index, wall in ipairs(walls) do
      wall.heading = headings[index]
    end
  end
end

return SwingingDoors
