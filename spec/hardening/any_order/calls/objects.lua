-- Adding and removing agents and obstacles, and reading and setting their fields.
local good = require "spec.hardening.any_order.calls.arguments"
local list = require "spec.hardening.any_order.calls.list"

local define, QUERY = list.define, list.QUERY
local point, options, team, fields_of = good.point, good.options, good.team, good.fields_of
local set = good.set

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
  define("add_" .. kind, list.ADDS, function(play)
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

define("remove", list.REMOVES, function(play, random)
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
