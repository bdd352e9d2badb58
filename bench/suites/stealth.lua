-- A stealth game's frame, with all that such a game uses, and then with one feature at a time. Moving is always timed.
local crowd = require "bench.lib.crowd"
local stealth = require "bench.lib.stealth"

local SETUP =
  { title = "2,000 agents in a stealth game", sizes = crowd.TWO_TEAMS.sizes, mutual = true, frame_count = 30 }
local RADIUS = 16
local WHOLE, SIGHT, PEER, PLAIN = "the whole frame", "its sight alone", "C++ over Embree", "plain"

-- A feature that changes who sees whom is checked against a run with a Lua rule, and the others against the plain side.
local SINGLE_FEATURES = {
  { name = "far_bush", features = { far_bush = true } },
  { name = "visibility", features = { visibility = 0.9 } },
  { name = "heights", features = { heights = true }, changes_sight = true },
  { name = "bodies", features = { bodies = true }, changes_sight = true },
  { name = "zones", features = { zones = true }, changes_sight = true },
  { name = "radius", features = { radius = RADIUS }, changes_sight = true },
  { name = "teams", features = { teams = 31 }, changes_sight = true },
}

local function real_features(reactions)
  return { radius = RADIUS, zones = true, heights = true, cover = true, reactions = reactions }
end

local function real_frame(scene)
  local sight = real_features(false)
  local expected = stealth.reference(scene, sight)
  local sides = stealth.peer_sides(scene, PEER, RADIUS, expected)
  table.insert(sides, 1, stealth.side(scene, WHOLE, real_features(true), expected))
  table.insert(sides, 2, stealth.side(scene, SIGHT, sight, expected))
  return crowd.contest(scene, {
    headline = true,
    sides = sides,
    is_borderline = stealth.borderline_test(scene, sight),
    ratios = { { ours = SIGHT, peer = PEER, at_least = 1 }, { ours = WHOLE, peer = SIGHT, peerless = true } },
  })
end

local function single_features(scene)
  local sides, ratios = { stealth.side(scene, PLAIN, {}) }, {}
  for index, row in ipairs(SINGLE_FEATURES) do
    local expected = row.changes_sight and stealth.reference(scene, row.features) or nil
    sides[index + 1] = stealth.side(scene, row.name, row.features, expected)
    ratios[index] = { ours = row.name, peer = PLAIN }
  end
  return crowd.contest(
    scene,
    { work = "2,000 agents with one feature", peerless = true, sides = sides, ratios = ratios }
  )
end

---@param level bench.Level
---@return bench.Contest real_frame
---@return bench.Contest single_features
return function(level)
  local scene = crowd.new(level, SETUP)
  return real_frame(scene), single_features(scene)
end
