-- What awareness adds to an update of two armies.
local crowd = require "bench.lib.crowd"
local perception = require "perception"

local MOST_COST = 1.3
local PLAIN, AWARE = "update", "update with awareness"

---@param level bench.Level
---@return bench.Contest
return function(level)
  local scene = crowd.new(level, crowd.TWO_TEAMS)
  return crowd.contest(scene, {
    work = "2,000 agents with awareness",
    peerless = true,
    sides = {
      crowd.side(scene, { name = PLAIN }),
      crowd.side(scene, { name = AWARE, awareness = perception.awareness {} }),
    },
    ratios = { { ours = AWARE, peer = PLAIN, at_least = 1 / MOST_COST } },
  })
end
