-- What each monster sees all round: our exact view against the classic ray fan.
local fans = require "perception.bench.fans"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local looks = require "bench.lib.looks"

local RANGE, RAYS, BISECTIONS = 1024, 360, 4
local EDGE_THRESHOLD = RANGE / 100
-- A fan cuts corners and misses slits, so its area only comes near the exact one.
local FAN_TOLERANCE = 0.15
-- So the peer is checked against our own fan, from which it parts only where a ray meets a corner or the threshold.
local PEER_TOLERANCE = 0.01
local PEER = "fan over Embree"

---@param level bench.Level
---@return bench.Contest
return function(level)
  local sides, eyes = looks.exact_view_sides(level, RANGE), harness.eyes(level.monsters)
  local our_fan = looks.views_from_lua(level, geometry.world(level), {
    method = "rays",
    range = RANGE,
    fov = 360,
    resolution = RAYS / 360,
    edge_iterations = BISECTIONS,
    edge_threshold = EDGE_THRESHOLD,
  })
  sides[#sides + 1] = { name = "our own fan, from Lua", tolerance = FAN_TOLERANCE, start = our_fan }
  local _, get_fan_areas = our_fan()
  local fan_areas = get_fan_areas()

  local function add_fan(form, caster, edge_caster)
    local start = looks.start(function(areas)
      return fans.views(caster, edge_caster, eyes, RANGE, RAYS, BISECTIONS, EDGE_THRESHOLD, areas)
    end)
    sides[#sides + 1] = { name = PEER, form = form, expected = fan_areas, tolerance = PEER_TOLERANCE, start = start }
  end

  -- The bisecting rays are few and scattered, so what suits the fan's own rays may not suit them.
  local castings = looks.castings(level)
  for _, rays in ipairs(castings) do
    add_fan(rays.form, rays.caster, rays.caster)
    for _, edges in ipairs(castings) do
      if rays.coherent and not edges.coherent then
        add_fan(("%s, then %s"):format(rays.form, edges.form), rays.caster, edges.caster)
      end
    end
  end

  return looks.contest(level, {
    work = ("exact view all round, range %d"):format(RANGE),
    title = ("all round, range %d; the fan has %d rays and %d bisections"):format(RANGE, RAYS, BISECTIONS),
    noun = "view",
    sides = sides,
    peer = PEER,
    at_least = 4,
  })
end
