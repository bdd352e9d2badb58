-- What a Lua rule on every observer adds to an update of two armies.
local crowd = require "bench.lib.crowd"

-- Every second agent crouches, and is then seen only this near.
local CROUCH_RANGE = 200
local PLAIN, RULED = "update", "update with a rule"

local function rule(_, target, sighting)
  if target.data.crouching and sighting.distance > CROUCH_RANGE then
    return 0
  end
end

local function crouches(number)
  return number % 2 == 0
end

local function crouch(_, agents)
  for number, agent in ipairs(agents) do
    agent.data.crouching = crouches(number)
  end
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local scene = crowd.new(level, crowd.TWO_TEAMS)
  local expected = crowd.reference(scene, function(key, frame)
    local _, target = crowd.pair(key)
    return not crouches(target) or crowd.distance(scene, frame, key) <= CROUCH_RANGE
  end)
  return crowd.contest(scene, {
    work = "2,000 agents, each with a Lua rule",
    rounds = 3,
    peerless = true,
    sides = {
      crowd.side(scene, { name = PLAIN }),
      crowd.side(scene, { name = RULED, vision = { rule = rule }, prepare = crouch, expected = expected }),
    },
    ratios = { { ours = RULED, peer = PLAIN } },
  })
end
