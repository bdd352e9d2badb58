-- Queries about agents, lines and the ground.
local good = require "spec.hardening.any_order.calls.arguments"
local list = require "spec.hardening.any_order.calls.list"

local define, define_all, QUERY = list.define, list.define_all, list.QUERY
local point, layers, with_filter, team = good.point, good.layers, good.with_filter, good.team

define_all("contains cell_at", QUERY, function(play)
  return play:obstacle("cell_size"), point(play)
end)

define_all("side bearing pose nearest_target can_see can_see", QUERY, function(play)
  return play:agent(), point(play)
end)

define_all("sees explain explain memory", QUERY, function(play)
  return play:agent(), play:agent()
end)

define_all("visible_targets seen_by memories memories", QUERY, function(play)
  return play:agent(), play:shared("list")
end)

define_all("agents obstacles check", QUERY, function(play)
  return play.world, play:shared("list")
end)

define("line_of_sight", QUERY, function(play)
  return play.world, point(play), point(play), with_filter(play, {})
end)

define("raycast", QUERY, function(play)
  return play.world, point(play), point(play), 20, with_filter(play, {})
end)

define("agents_within", QUERY, function(play)
  return play.world, point(play), 6, layers(play), play:shared("list")
end)

define_all("danger danger", QUERY, function(play)
  return play.world, play:agent(), point(play)
end)

define("team_sees", QUERY, function(play)
  return play.world, team(play), play:agent()
end)

define("ground_at", QUERY, function(play, random)
  return play.world, point(play), layers(play), random:maybe(0.5, 1)
end)

define("height_at", QUERY, function(play, random)
  return play.world, random:real(-6, 6), random:real(-6, 6), layers(play), random:maybe(0.5, 1)
end)

local function building(play, random)
  local fields = random:pick { { size = point(play, { 2, 1, 1 }), heading = 30 }, { radius = 1, reach = 20 } }
  fields.position, fields.ground, fields.agents = point(play), layers(play), layers(play)
  fields.method, fields.margin, fields.max_slope, fields.max_step = random:pick { "exact", "probes" }, 0.5, 40, 2
  fields.max_rise = random:maybe(0.5, 1)
  return fields
end

define_all("can_place can_place", QUERY, function(play, random)
  return play.world, with_filter(play, building(play, random))
end)

define("placement_map", QUERY, function(play, random)
  local fields = building(play, random)
  fields.columns, fields.rows, fields.cell_size = 3, 2, 1.5
  return play.world, with_filter(play, fields)
end)
