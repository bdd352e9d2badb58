-- What lights add to a stealth game's frame. With some ambient light and no min_strength, the sightings stay the same.
local crowd = require "bench.lib.crowd"
local stealth = require "bench.lib.stealth"

local SETUP =
  { title = "2,000 agents among 200 lights", sizes = crowd.TWO_TEAMS.sizes, mutual = true, frame_count = 30 }
local DAY, NIGHT = "the whole frame in full light", "with 200 lights, 50 of them moving"

local function features(lights)
  return { radius = 16, zones = true, heights = true, cover = true, reactions = true, lights = lights }
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local scene = crowd.new(level, SETUP)
  local expected = stealth.reference(scene, features(false))
  return crowd.contest(scene, {
    peerless = true,
    sides = {
      stealth.side(scene, DAY, features(false), expected),
      stealth.side(scene, NIGHT, features(true), expected),
    },
    ratios = { { ours = NIGHT, peer = DAY, at_least = 0.8 } },
  })
end
