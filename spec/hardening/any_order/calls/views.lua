-- Views, scans and fog.
local good = require "spec.hardening.any_order.calls.arguments"
local junk = require "spec.hardening.any_order.junk"
local list = require "spec.hardening.any_order.calls.list"

local define, define_all, QUERY, UNMODELLED = list.define, list.define_all, list.QUERY, list.UNMODELLED
local point, options, with_filter, team = good.point, good.options, good.with_filter, good.team

local function outlook(play, fields)
  local random = play.random
  fields.height = random:maybe(0.3, 1)
  if random:chance(0.5) then
    fields.zone = random:maybe(0.4, random:pick { "main", "focus" })
    return play:agent(), options(play, fields)
  end
  fields.origin, fields.heading, fields.range, fields.fov = point(play), 10, 8, random:pick { 90, 360 }
  return play.world, with_filter(play, fields)
end

define_all("view view view view", QUERY, function(play, random)
  local fields = { resolution = 0.05, peripheral_rays = 4, edge_iterations = 2, edge_threshold = 1, tolerance = 0.1 }
  fields.method, fields.into = random:pick { "exact", "rays" }, play:shared("view")
  fields.target_height = random:maybe(0.3, random:pick { -1, 0, 1 })
  return outlook(play, fields)
end)

define_all("scan scan scan", QUERY, function(play, random)
  return outlook(play, { rays = random:pick { 1, 7, 40 }, into = play:shared("list") })
end)

define_all("area contains polygon", QUERY, function(play, random)
  return play.kept.view, random:chance(0.5) and point(play) or play:shared("list")
end)

define("mesh", UNMODELLED, function(play, random)
  local into = { vertices = play:shared("list"), uvs = play:shared("list") }
  into = random:pick { into, junk.trap(play, into), play.kept.list }
  return play.kept.view, options(play, { space = random:pick { "world", "local" }, into = into })
end)

define("fog", UNMODELLED, function(play, random)
  local fields = { team = team(play), position = point(play), cell_size = 2, columns = 4, rows = 3, height = 1 }
  fields.team = random:chance(0.3) and { "red", "blue" } or fields.team
  fields.observers, fields.max_rise = random:maybe(0.2, "default"), random:maybe(0.3, 2)
  if random:chance(0.5) then
    fields.method, fields.blocked_by = "approximate", random:maybe(0.3, { "default" })
  else
    fields.min_strength = random:maybe(0.5, 0.2)
  end
  return play.world, options(play, fields)
end)

define_all("update update get bytes", UNMODELLED, function(play)
  return play:fog(), 2, 3
end)

define("at", UNMODELLED, function(play)
  return play:fog(), point(play)
end)

define("load", UNMODELLED, function(play, random)
  return play:fog(), random:pick({ "\0", "\128", "\255", "\1" }):rep(random:pick { 12, 20 })
end)
