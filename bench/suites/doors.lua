-- What moving obstacles add to an update of two armies.
local crowd = require "bench.lib.crowd"
local geometry = require "bench.lib.geometry"
local new_random = require "bench.lib.random"

local DOORS, WIDTH = 200, 64
-- How far a hinge is from a monster or an item, along each axis.
local REACH = 64
local SWING_DEGREES, SWING_SECONDS = 90, 2
local AT_REST, SWINGING, ASSIGNED = "the doors at rest", "update", "200 headings set, and update"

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
---@return bench.Contest
return function(level)
  local scene, doors = crowd.new(level, crowd.TWO_TEAMS), hang_doors(level)
  local frames = swing(doors, #scene.frames)

  local function add_doors(world)
    local walls = {}
    for index, door in ipairs(doors) do
      walls[index] =
        world:add_wall { points = { 0, 0, WIDTH, 0 }, position = door.hinge, heading = frames[1].headings[index] }
    end
    return walls
  end
  local function add_still_doors(world)
    add_doors(world)
  end
  local function add_swinging_doors(world)
    local walls = add_doors(world)
    return function(frame)
      local headings = frames[frame].headings
      for index = 1, DOORS do
        walls[index].heading = headings[index]
      end
    end
  end

  local past_still = crowd.reference(scene, function(key, frame)
    return not geometry.crosses_any(crowd.line(scene, frame, key), frames[1].lines)
  end)
  local past_swinging = crowd.reference(scene, function(key, frame)
    return not geometry.crosses_any(crowd.line(scene, frame, key), frames[frame].lines)
  end)
  return crowd.contest(scene, {
    work = ("2,000 agents, %d doors swinging"):format(DOORS),
    check_every = 50,
    peerless = true,
    sides = {
      crowd.side(scene, { name = AT_REST, prepare = add_still_doors, expected = past_still }),
      crowd.side(scene, { name = SWINGING, prepare = add_swinging_doors, expected = past_swinging }),
      crowd.side(
        scene,
        { name = ASSIGNED, prepare = add_swinging_doors, expected = past_swinging, timed_from = "changes" }
      ),
    },
    ratios = { { ours = SWINGING, peer = AT_REST, at_least = 0.8, aim = 0.95 }, { ours = ASSIGNED, peer = AT_REST } },
  })
end
