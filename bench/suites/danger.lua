-- Where a thief would be safe from 30 guards: `danger` at 2,500 points, against a probe agent that each guard explains.
-- With TREE set to a release that has no `danger`, it times the probe alone.
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"

local GUARDS, POINTS, RANGE, FOV = 30, 2500, 512, 100
local OURS, PROBE = "danger", "a probe agent and explain"

local function add_guards(world, level)
  local vision, guards = perception.vision { range = RANGE, fov = FOV, far_gain = 0.4 }, {}
  for index = 1, GUARDS do
    local monster = level.monsters[(index - 1) % #level.monsters + 1]
    guards[index] = world:add_agent { position = { monster[1], monster[2] }, heading = monster[3], vision = vision }
  end
  return guards
end

-- Each is near some guard, since a point that is out of everyone's range costs `danger` next to nothing.
local function points_among(guards)
  local random, points = new_random(), {}
  for index = 1, POINTS do
    local offset = perception.vec(random(-RANGE / 2, RANGE / 2), random(-RANGE / 2, RANGE / 2))
    points[index] = guards[index % GUARDS + 1].position + offset
  end
  return points
end

local function side(name, points, strength_at)
  local strengths = {}
  local function step()
    local began = harness.now()
    for index = 1, #points do
      strengths[index] = strength_at(points[index])
    end
    return harness.now() - began
  end
  local function start()
    return step, function()
      return strengths
    end
  end
  return { name = name, exact = true, start = start }
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local world = geometry.world(level)
  local guards, thief = add_guards(world, level), world:add_agent {}
  local points = points_among(guards)
  local sides = {
    side(PROBE, points, function(point)
      local strength = 0
      thief.position = point
      for index = 1, GUARDS do
        local found = guards[index]:explain(thief)
        strength = found.visible and math.max(strength, found.strength) or strength
      end
      return strength
    end),
    world.danger and side(OURS, points, function(point)
      return (world:danger(thief, point))
    end),
  }
  return {
    title = ("%d points, %d guards"):format(POINTS, GUARDS),
    work = "danger at 2,500 points",
    unit = "us for all the points",
    nanoseconds_per_unit = 1000,
    rounds = 3,
    steps = 3,
    check_every = 3,
    numeric = true,
    peerless = true,
    sides = sides,
    ratios = { sides[2] and { ours = OURS, peer = PROBE, at_least = 8 } },
  }
end
