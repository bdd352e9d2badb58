-- What moving obstacles add to an update of two armies.
local crowd = require "bench.lib.crowd"
local geometry = require "bench.lib.geometry"
local swinging_doors = require "bench.lib.swinging_doors"

local AT_REST, SWINGING, ASSIGNED = "the doors at rest", "update", "200 headings set, and update"

---@param level bench.Level
---@return bench.Contest
return function(level)
  local scene = crowd.new(level, crowd.TWO_TEAMS)
  local doors = swinging_doors.new(level, #scene.frames)
  local frames = doors.frames

  local function add_still_doors(world)
    doors:add_to(world)
  end
  local function add_swinging_doors(world)
    return doors:add_to(world)
  end

  local past_still = crowd.reference(scene, function(key, frame)
    return not geometry.crosses_any(crowd.line(scene, frame, key), frames[1].lines)
  end)
  local past_swinging = crowd.reference(scene, function(key, frame)
    return not geometry.crosses_any(crowd.line(scene, frame, key), frames[frame].lines)
  end)
  return crowd.contest(scene, {
    work = ("2,000 agents, %d doors swinging"):format(#doors.doors),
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
