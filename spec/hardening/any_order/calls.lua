-- Good calls of the whole API. Each entry of the list makes one: { name, run, arguments }, and perhaps
--   mend(play, arguments, result), which brings the world and the model back into step after it has succeeded;
--   is_query, if it changes nothing;  can_yield, if it is written in Lua;
--   first_spoilable, the first argument that Lua itself would not refuse as junk.
local junk = require "spec.hardening.any_order.junk"
local perception = require "perception"

local calls = {}

local function pack(...)
  return { n = select("#", ...), ... }
end

local function define(name, traits, make_arguments)
  calls[#calls + 1] = function(play)
    local arguments = pack(make_arguments(play, play.random, play.scene))
    local call = { name = name, arguments = arguments, run = traits.run or arguments[1][name] }
    return setmetatable(call, { __index = traits })
  end
end

local function define_all(names, traits, make_arguments)
  for name in names:gmatch("%S+") do
    define(name, traits, make_arguments)
  end
end

local QUERY, UNMODELLED = { is_query = true }, {}

local function point(play, place)
  local random = play.random
  local list = play.paired:point(place or play.scene:place())
  local fields = { x = list[1], y = list[2], z = list[3] }
  if random:chance(0.3) then
    return junk.trap(play, fields, random:chance(0.3))
  end
  return random:pick { list, fields, perception.vec(list), not place and play:agent() or list }
end

local function options(play, fields)
  return play.random:chance(0.35) and junk.trap(play, fields) or fields
end

local function repeated(count, make)
  local list = {}
  for i = 1, count do
    list[i] = make(i)
  end
  return list
end

-- Long ones outgrow the room that a call has on the C stack.
local function layers(play)
  return play.random:maybe(
    0.4,
    repeated(play.random:pick { 1, 2, 12 }, function()
      return play.random:pick { "default", "stone", "glass", "ground", "unheard of" }
    end)
  )
end

local function with_filter(play, fields)
  fields.blocked_by = layers(play)
  fields.ignore = play.random:maybe(
    0.4,
    repeated(play.random:pick { 1, 6 }, function()
      return play:obstacle()
    end)
  )
  return options(play, fields)
end

local function team(play)
  return play.random:maybe(0.8, play.random:pick { "red", "blue", 3 })
end

local fields_of = {}

function fields_of.vision(play)
  local vision = play.scene:vision()
  if vision.profile then
    return {
      extends = vision.profile,
      max_targets = 2,
      vertical_fov = 50,
      min_strength = 0.1,
      far_gain = 0.5,
      lose_strength = 0.05,
      ignore_height = true,
      team_sees_all = true,
      zones = { { range = 3, targets = { "stone", "default" } } },
    }
  end
  return vision
end

function fields_of.hearing(play)
  local fields = { extends = play.random:maybe(0.5, play.profiles.ears), sensitivity = 2, muffle = { stone = 0.5 } }
  fields.around, fields.targets, fields.rule = layers(play), layers(play), play.random:maybe(0.5, play.hearing_rule)
  fields.min_gap, fields.far_gain, fields.allies = play.random:maybe(0.3, 1), 0.5, play.random:chance(0.5)
  return fields
end

function fields_of.awareness(play)
  local states = play.random:maybe(0.5, { wary = 0.1, suspicious = 0.5, alerted = 0.9 })
  return {
    extends = play.random:maybe(0.5, play.profiles.wits),
    fill_time = 0.2,
    forget_time = 50,
    states = states,
    teleport_speed = 9,
    merge_range = 4,
  }
end

-- The module's functions, and vectors.

for _, name in ipairs { "vision", "hearing", "awareness" } do
  define(name, { run = perception[name] }, function(play)
    return options(play, fields_of[name](play))
  end)
end

define("world", { run = perception.world }, function(play)
  return options(play, { axes = play.paired.axes, raycast = play.hook, side_view = play.paired.axes == "screen" })
end)

define("load_rules", { run = perception.load_rules, first_spoilable = 2, can_yield = true }, function(play)
  return "spec/no such file", { read = play.read_rules }
end)

for _, name in ipairs { "in_sector", "in_front", "side", "bearing" } do
  define(name, { run = perception[name], is_query = true }, function(play)
    return point(play), point(play), point(play), name == "in_sector" and 5 or play.paired.axes, 90
  end)
end

for _, name in ipairs { "vec", "direction", "heading", "slope" } do
  define(name, { run = perception[name], is_query = true }, function(play)
    return name == "direction" and 30 or point(play), name ~= "vec" and play.paired.axes or nil
  end)
end

local VEC_METHODS = { "length", "length_squared", "distance", "dot", "cross", "angle", "normalized", "lerp", "unpack" }

local function use_vec(method, vec, other, number)
  return vec[method](vec, other, number), vec:rotated(number, other), -(vec + other) * number / 2 - other == vec
end

for _ = 1, 2 do
  define("vec methods", { run = use_vec, first_spoilable = 3, is_query = true }, function(play, random)
    return random:pick(VEC_METHODS), perception.vec(1, 2, 3), point(play), 0.5
  end)
end

-- Adding and removing.

local ADDS = {
  mend = function(_, _, handle)
    handle:remove()
  end,
}

local function shape_fields(play, kind)
  local function height(column, row)
    play.hook()
    return column - row
  end
  local shapes = {
    wall = { points = { 0, 0, 3, 0, 3, 3 }, closed = true, height = 2, blocks_from = "left" },
    polygon = { points = { point(play, { 0, 0, 0 }), point(play, { 2, 0, 0 }), point(play, { 0, 2, 0 }) } },
    box = { size = point(play, { 1, 2, 3 }), heading = 30 },
    circle = { radius = 1, height = 1 },
    sphere = { radius = 2, opacity_depth = 1 },
    tiles = { cells = { "#.é", { 1, 0, true } }, solid = { "é", 1 }, cell_size = 2 },
    terrain = play.random:pick { { heights = height, columns = 3, rows = 2 }, { heights = { { 0, 1 }, { 2, 3 } } } },
    mesh = { vertices = { 0, 0, 0, 4, 0, 1, 0, 4, 2 }, triangles = { 1, 2, 3 } },
  }
  return shapes[kind]
end

for _, kind in ipairs { "wall", "polygon", "box", "circle", "sphere", "tiles", "terrain", "mesh" } do
  define("add_" .. kind, ADDS, function(play)
    local fields = shape_fields(play, kind)
    fields.position, fields.layer, fields.opacity, fields.name, fields.data = point(play), "glass", 0.5, "extra", {}
    return play.world, options(play, fields)
  end)
end

local function agent_fields(play)
  return {
    position = point(play),
    forward = point(play),
    pitch = play.random:pick { -90, -20, 0, 45 },
    eye_height = 1,
    sight_points = { point(play), point(play) },
    radius = 0.5,
    layer = "stone",
    team = team(play),
    visibility = 0.5,
    vision = options(play, fields_of.vision(play)),
    hearing = options(play, fields_of.hearing(play)),
    awareness = play.random:maybe(0.9, options(play, fields_of.awareness(play))),
    enabled = play.random:chance(0.8),
    name = "extra",
    data = {},
    body = play.random:maybe(0.5, play:obstacle()),
    ignore = play.random:chance(0.5) and play:obstacle() or { play:obstacle(), play:obstacle() },
  }
end

local function remove_agent(play, _, agent)
  agent:remove()
  play:restore_obstacle(agent.body)
end

define("add_agent", { mend = remove_agent }, function(play)
  return play.world, options(play, agent_fields(play))
end)

local function drop_removed(play)
  play:drop_removed()
end

define("remove", { mend = drop_removed }, function(play, random)
  return random:chance(0.5) and play:agent() or play:obstacle()
end)

-- Properties.

local AGENT_FIELDS = { "position", "heading", "forward", "eye_height", "sight_points", "radius", "layer", "team" }
for name in
  ("pitch visibility vision hearing awareness awareness enabled name data body body ignore eye removed"):gmatch("%S+")
do
  AGENT_FIELDS[#AGENT_FIELDS + 1] = name
end
local OBSTACLE_FIELDS = { "position", "heading", "layer", "enabled", "opacity", "name", "height", "size", "radius" }
for name in ("opacity_depth blocks_from"):gmatch("%S+") do
  OBSTACLE_FIELDS[#OBSTACLE_FIELDS + 1] = name
end
local OTHER_FIELDS = { "kind", "points", "closed", "cells", "solid", "heights", "vertices", "triangles", "columns" }
for name in ("cell_size data range zones rule extends states muffle fill_time x"):gmatch("%S+") do
  OTHER_FIELDS[#OTHER_FIELDS + 1] = name
end

local function get(object, key)
  return object[key], tostring(object)
end

local function set(object, key, value)
  object[key] = value
end

local function restore_agent(play, arguments)
  play:restore_agent(arguments[1], arguments[2])
  play:restore_obstacle(arguments[2] == "body" and arguments[3] or nil)
end

local function restore_obstacle(play, arguments)
  play:restore_obstacle(arguments[1])
end

for _ = 1, 4 do
  define("get", { run = get, first_spoilable = 2 }, function(play, random)
    local object, keys = play:any_object(), random:pick { AGENT_FIELDS, OBSTACLE_FIELDS, OTHER_FIELDS }
    return object, random:pick(keys)
  end)
  define("set on an agent", { run = set, first_spoilable = 2, mend = restore_agent }, function(play, random)
    local key = random:pick(AGENT_FIELDS)
    return play:agent(), key, key == "heading" and 45 or agent_fields(play)[key]
  end)
end

for _ = 1, 2 do
  define("set on an obstacle", { run = set, first_spoilable = 2, mend = restore_obstacle }, function(play, random)
    local key = random:pick(OBSTACLE_FIELDS)
    local values = { position = point(play), size = point(play, { 2, 2, 2 }), layer = "glass", name = "renamed" }
    values.blocks_from = "right"
    return play:obstacle(), key, key ~= "enabled" and (values[key] or 0.5)
  end)
end

for _, name in ipairs { "get", "set" } do
  define(name, name == "get" and QUERY or { mend = restore_obstacle }, function(play, random)
    return play:obstacle("cell_size"), random:whole(1, 2), random:whole(1, 2), 1
  end)
end

local function restore_poses(play, arguments)
  for i = 1, rawget(arguments[2], 1) and #arguments[2] or 0 do
    play:restore_agent(arguments[2][i], "position")
    play:restore_agent(arguments[2][i], "heading")
  end
end

define("set_poses", { mend = restore_poses }, function(play)
  return play.world, { play:agent(), play:agent() }, { 1, 2, 3, 4, 5, 6, 7, 8 }
end)

local function restore_heading(play, arguments)
  play:restore_agent(arguments[1], "heading")
end

define("turn_toward", { mend = restore_heading }, function(play)
  return play:agent(), point(play), 20
end)

-- Groups. Their agents are put back after a move.

define("group", UNMODELLED, function(play, random)
  return play.world, random:pick { 3, { play:agent(), false, play:agent() } }
end)

define_all("set set get pointer", UNMODELLED, function(play, random)
  return play.kept.group, random:whole(1, 3), random:maybe(0.8, play:agent())
end)

local function restore_group(play)
  for slot = 1, #play.kept.group do
    play:restore_agent(play.kept.group:get(slot), "position")
    play:restore_agent(play.kept.group:get(slot), "heading")
  end
end

define("set_poses", { mend = restore_group }, function(play, random)
  return play.kept.group, random:maybe(0.5, { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 })
end)

define("nearest_targets", QUERY, function(play)
  return play.kept.group, play:shared("list")
end)

-- Once the world is abandoned, this may come in the middle of any other call. Junk must not take the world's place,
-- since it may be the world itself.
define("close", { first_spoilable = 2 }, function(play)
  return play.is_abandoned and play.world or perception.world(), nil
end)

-- Rollback. The model cannot go back, so a restore of an older snapshot waits until the world is abandoned too.

local function keep_snapshot(play, _, snapshot)
  play.kept.snapshot = snapshot
end

define("snapshot", { mend = keep_snapshot }, function(play, random)
  return play.world, random:maybe(0.5, play.kept.snapshot)
end)

define("restore", { first_spoilable = 2 }, function(play)
  return play.is_abandoned and play.world or perception.world(), play.kept.snapshot
end)

define("checksum", QUERY, function(play)
  return play.world, nil
end)

-- Lights. Some ambient light is always left, so that darkness weakens sightings but ends none.

local function light_fields(play)
  local random = play.random
  local fields = { range = 15, fov = 120, brightness = 0.5, blocked_by = layers(play), enabled = random:chance(0.8) }
  fields[random:pick { "position", "forward", "follows" }] = random:chance(0.5) and play:agent() or point(play)
  return fields
end

local function keep_light(play, _, light)
  play.kept.light = light
end

define("add_light", { mend = keep_light }, function(play)
  return play.world, options(play, light_fields(play))
end)

define("remove", UNMODELLED, function(play)
  return play.kept.light
end)

define("set on a light", { run = set, first_spoilable = 2 }, function(play, random)
  local key = random:pick { "position", "range", "blocked_by", "follows", "enabled" }
  return play.kept.light, key, light_fields(play)[key]
end)

define("set ambient", { run = set, first_spoilable = 4 }, function(play, random)
  return play.world, "ambient", random:pick { 0.25, 0.5, 1 }
end)

define_all("view scan", QUERY, function(play)
  return play.kept.light, options(play, { height = 1 })
end)

define("light_at", QUERY, function(play)
  return play.world, point(play)
end)

define("lights", QUERY, function(play)
  return play.world, play:shared("list")
end)

-- Queries.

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

-- Views, scans and fog.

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
  return play.kept.fog, 2, 3
end)

define("at", UNMODELLED, function(play)
  return play.kept.fog, point(play)
end)

define("load", UNMODELLED, function(play, random)
  return play.kept.fog, random:pick({ "\0", "\128", "\255", "\1" }):rep(random:pick { 12, 20 })
end)

-- Time, memory and events.

define_all("update update update update update update", UNMODELLED, function(play, random)
  return play.world, random:pick { 0, 0.1, 1 }, random:maybe(0.3, random:whole(0, 5))
end)

local function noise(play)
  local source = play.random:maybe(0.5, play:agent())
  return options(play, { position = point(play), range = 10, level = 0.4, data = {}, source = source })
end

define_all("noise noise", UNMODELLED, function(play)
  return play.world, noise(play)
end)

define("explain_noise", QUERY, function(play)
  return play:agent(), noise(play)
end)

define_all("alert alert forget", UNMODELLED, function(play, random)
  return play:agent(), random:maybe(0.7, play:agent()), options(play, { level = 0.6, position = point(play) })
end)

define("save_knowledge", QUERY, function(play, random)
  return play.world, random:maybe(0.5, { play:agent(), false, play:agent() })
end)

-- A load changes who sees whom with no event, which the model cannot follow. So this loads only a clock and noises.
define("load_knowledge", UNMODELLED, function(play)
  local world = perception.world()
  world:update(play.random:real(0, 9))
  world:noise { position = { 1, 2 }, range = 20 }
  return play.world, world:save_knowledge { false }, { false }
end)

local function unsubscribe_another(play, _, unsubscribe)
  local slot = play.random:whole(1, 12)
  if play.unsubscribers[slot] then
    play.unsubscribers[slot]()
  end
  play.unsubscribers[slot] = unsubscribe
end

define_all("on on", { mend = unsubscribe_another }, function(play, random)
  local event = random:pick { "leave", "enter", "hide", "reveal", "hear", "state" }
  return random:chance(0.6) and play.world or play:agent(), event, play.hook
end)

return calls
