local expect = require "spec.support.expect"
local perception = require "perception"

-- Each row is a mistaken statement, then the words that its error must hold.
local MISTAKES = {
  ["vectors and sectors"] = {
    { 'vec("1", 2)', "vec" },
    { "vec(1)", "vec" },
    { "vec(nan, 2)", "vec", "NaN" },
    { "vec(1, inf)", "vec" },
    { "vec { x = 1 }", "vec", "y" },
    { "vec(1, 2):dot(5)", "dot", "point" },
    { "vec(1, 2):lerp({ 3, 4 }, nan)", "lerp", "NaN" },
    { "vec(1, 2):rotated(90, { 0, 0, 0 })", "rotated", "axis" },
    { "vec(1, 2).length(io.stdout)", "length" },
    { "local _ = vec(1, 2) + 1" },
    { "perception.in_sector(o, x, x, -1, 90)", "in_sector", "range" },
    { "perception.in_sector(o, x, x, 1, 361)", "in_sector", "fov" },
    { "perception.in_sector(o, o, x, 1, 90)", "in_sector", "forward" },
    { "perception.in_front(o, x)", "in_front", "target" },
    { "perception.side(o, x, { 1, 0, 1 })", "side", "axes" },
    { "perception.bearing(o, { 1, 0, 1 }, x)", "bearing", "axes" },
    { "perception.heading { 1, 0, 1 }", "heading", "axes" },
    { "perception.direction(inf)", "direction", "heading" },
    { 'perception.direction(0, "x-up")', "direction", "axes", "z-up" },
    { "perception.slope { 0, 0, 1 }", "slope", "axes" },
  },
  ["making things"] = {
    { 'perception.world { axis = "z-up" }', "world", "axis", "did you mean 'axes'?" },
    { "perception.world { axes = 3 }", "world", "axes" },
    { "world:add_box()", "add_box", "table" },
    { "world:add_box {}", "add_box", "size" },
    { "world:add_box { size = 3 }", "add_box", "size" },
    { "world:add_box { size = { -1, 1 } }", "add_box", "size" },
    { "world:add_box { size = { 1, 1 }, postion = o }", "add_box", "postion", "did you mean 'position'?" },
    { "world:add_box { size = { 1, 1 }, radius = 1 }", "add_box", "radius" },
    { "world:add_box { size = { 1, 1 }, position = { nan, 0 } }", "add_box", "position", "NaN" },
    { "world:add_box { size = { 1, 1 }, position = { 1e13, 0 } }", "add_box", "position" },
    { "world:add_box { size = { 1, 1 }, layer = 1 }", "add_box", "layer", "string" },
    { "world:add_box { size = { 1, 1 }, enabled = 0 }", "add_box", "enabled" },
    { 'world:add_circle { radius = "2" }', "add_circle", "radius", "number" },
    { "world:add_circle { radius = 1, height = -1 }", "add_circle", "height" },
    { "world:add_sphere { radius = inf }", "add_sphere", "radius" },
    { "world:add_sphere { radius = 1, height = 1 }", "add_sphere", "height" },
    { "world:add_wall { points = { 0, 0 } }", "add_wall", "points" },
    { "world:add_wall { points = { 0, 0, 1, 1, 2 } }", "add_wall", "points" },
    { "world:add_wall { points = { 0, 0, 1, nan } }", "add_wall", "points", "NaN" },
    { "world:add_wall { points = { o, { 1, 1, 1 } } }", "add_wall", "points" },
    { "world:add_polygon { points = { 0, 0, 1, 1 } }", "add_polygon", "points" },
    { "world:add_tiles { cells = {} }", "add_tiles", "cells" },
    { 'world:add_tiles { cells = { "#", 5 } }', "add_tiles", "cells" },
    { 'world:add_tiles { cells = { "#" }, cell_size = 0 }', "add_tiles", "cell_size" },
    { 'world:add_tiles { cells = { "#" }, heading = 90 }', "add_tiles", "heading" },
    { "world:add_agent { position = o, team = true }", "add_agent", "team" },
    { "world:add_agent { position = o, forward = o }", "add_agent", "forward" },
    { "world:add_agent { position = o, heading = 0, forward = x }", "add_agent", "forward" },
    { "world:add_agent { position = o, body = foreign_box }", "add_agent", "body" },
    { "world:add_agent { position = x, body = box, vision = {} }", "add_agent", "range" },
    { "world:add_agent { position = o, vision = { rnage = 5 } }", "add_agent", "rnage", "did you mean 'range'?" },
  },
  ["properties"] = {
    { "box.position = { 1, nan }", "position", "NaN" },
    { "box.heading = inf", "heading" },
    { "box.size = { 1, -1 }", "size" },
    { "box.opacity = 2", "opacity" },
    { "box.radius = 1", "radius" },
    { "box.removed = true", "removed" },
    { "box.haeding = 1", "haeding", "did you mean 'heading'?" },
    { "local _ = box.colour", "colour" },
    { "tiles.heading = 90", "heading" },
    { "guard.position = 5", "position", "point" },
    { "guard.position = nil", "position" },
    { "guard.eye = o", "eye" },
    { "guard.eye_height = nan", "eye_height", "NaN" },
    { "guard.radius = -1", "radius" },
    { "guard.visibility = -1", "visibility" },
    { "guard.team = nan", "team" },
    { "guard.body = thief", "body" },
    { "guard.sight_points = { o, 5 }", "sight_points" },
    { "guard.health = 5", "health" },
    { "local _ = guard.postion", "postion", "did you mean 'position'?" },
    { "guard.vision = { range = -1 }", "range" },
    { "guard.vision = { range = 1, fov = 400 }", "fov" },
    { "guard.vision = { range = 2, lose_range = -1 }", "lose_range" },
    { "guard.vision = { range = 1, peripheral_range = nan }", "peripheral_range" },
    { "guard.vision = { range = 1, interval = -1 }", "interval" },
    { "guard.vision = { range = 1, targets = { 1 } }", "targets" },
    { "guard.vision = { range = 1, rule = 5 }", "rule", "function" },
  },
  ["calls"] = {
    { "world.line_of_sight(o, x)", "line_of_sight" },
    { "world.update(guard, 1)", "update", "world" },
    { "guard.sees(box, thief)", "sees", "agent" },
    { "world:line_of_sight(o)", "line_of_sight", "point" },
    { "world:line_of_sight(o, { 1, inf })", "line_of_sight" },
    { 'world:line_of_sight(o, x, { blockedby = "a" })', "line_of_sight", "did you mean 'blocked_by'?" },
    { "world:line_of_sight(o, x, { ignore = guard })", "line_of_sight", "ignore" },
    { "world:line_of_sight(o, x, { ignore = { foreign_box } })", "line_of_sight", "ignore" },
    { "world:raycast(o, o)", "raycast", "direction" },
    { "world:raycast(o, x, nan)", "raycast", "range", "NaN" },
    { "world:agents_within(o, -1)", "agents_within", "radius" },
    { "world:agents_within(o, 1, 5)", "agents_within", "layers" },
    { "world:update()", "update", "dt" },
    { "world:update(-1)", "update", "dt" },
    { "world:update(nan)", "update", "dt", "NaN" },
    { "world:update(1, 1.5)", "update", "budget" },
    { "world:set_poses({ guard, thief }, { 1, 1, 1, 1 })", "set_poses", "poses" },
    { "world:set_poses({ guard, thief }, { 1, 1, 1, 1, 2, 2, 2, nan })", "set_poses", "poses", "NaN" },
    { "world:set_poses({ guard, foreign_agent }, { 1, 1, 1, 1, 2, 2, 2, 2 })", "set_poses", "agents" },
    { 'world:on("entre", print)', "on", "entre", "enter" },
    { 'guard:on("enter")', "on", "function" },
    { "guard:sees(o)", "sees", "agent" },
    { "guard:sees(foreign_agent)", "sees", "world" },
    { "guard:visible_targets(5)", "visible_targets", "list" },
    { "guard:turn_toward({ 0, 1 }, -1)", "turn_toward", "max_degrees" },
    { "tiles:get(1.5, 1)", "get", "column" },
    { "tiles:set(1, 2, true)", "set", "row" },
    { "tiles:set(0, 1, true)", "set", "column" },
    { "box:get(1, 1)", "get" },
  },
  ["views and scans"] = {
    { 'perception.world { raycast = "physics" }', "world", "raycast", "function" },
    { "world:view()", "view", "origin" },
    { "world:view { range = 1 }", "view", "origin" },
    { "world:view { origin = o }", "view", "range" },
    { "world:view { origin = o, rnage = 1 }", "view", "did you mean 'range'?" },
    { "world:view { origin = { nan, 0 }, range = 1 }", "view", "origin", "NaN" },
    { "world:view { origin = o, range = inf }", "view", "range" },
    { "world:view { origin = o, range = -1 }", "view", "range" },
    { "world:view { origin = o, range = 1, heading = nan }", "view", "heading", "NaN" },
    { "world:view { origin = o, range = 1, fov = 361 }", "view", "fov" },
    { "world:view { origin = o, range = 1, fov = -1 }", "view", "fov" },
    { "world:view { origin = o, range = 1, peripheral_range = inf }", "view", "peripheral_range" },
    { "world:view { origin = o, range = 1, blocked_by = 5 }", "view", "blocked_by" },
    { "world:view { origin = o, range = 1, ignore = foreign_box }", "view", "ignore" },
    { 'guard:view { method = "ray" }', "view", "method", "rays" },
    { "guard:view { tolerance = 0 }", "view", "tolerance" },
    { "guard:view { tolerance = -1 }", "view", "tolerance" },
    { "guard:view { tolerance = nan }", "view", "tolerance", "NaN" },
    { 'guard:view { method = "rays", resolution = 0 }', "view", "resolution" },
    { 'guard:view { method = "rays", resolution = -1 }', "view", "resolution" },
    { 'guard:view { method = "rays", resolution = 2800 }', "view", "resolution" },
    { 'guard:view { method = "rays", resolution = 1e300 }', "view", "resolution" },
    { 'guard:view { method = "rays", peripheral_rays = -1 }', "view", "peripheral_rays" },
    { 'guard:view { method = "rays", peripheral_rays = 1000001 }', "view", "peripheral_rays" },
    { 'guard:view { method = "rays", edge_iterations = 65 }', "view", "edge_iterations", "64" },
    { 'guard:view { method = "rays", edge_iterations = 1.5 }', "view", "edge_iterations" },
    { 'guard:view { method = "rays", edge_threshold = -1 }', "view", "edge_threshold" },
    { "guard:view { height = nan }", "view", "height", "NaN" },
    { "guard:view { into = {} }", "view", "into" },
    { "guard:view { origin = x }", "view", "origin" },
    { "guard:view(5)", "view", "table" },
    { "thief:view()", "view", "vision" },
    { "foreign:add_agent { vision = { range = inf } }:view()", "view", "range" },
    { "guard:view():polygon(5)", "polygon", "list" },
    { "guard:view():contains()", "contains", "point" },
    { "guard:view().area(guard)", "area", "view" },
    { 'guard:view():mesh { space = "eye" }', "mesh", "space", "local" },
    { 'guard:view():mesh { spcae = "local" }', "mesh", "did you mean 'space'?" },
    { "guard:view():mesh { into = 5 }", "mesh", "into" },
    { "world:scan { range = 1 }", "scan", "origin" },
    { "world:scan { origin = o }", "scan", "range" },
    { "world:scan { origin = o, range = -1 }", "scan", "range" },
    { "world:scan { origin = o, range = 1, fov = 361 }", "scan", "fov" },
    { "world:scan { origin = o, range = 1, ray = 8 }", "scan", "did you mean 'rays'?" },
    { "guard:scan { rays = 0 }", "scan", "rays" },
    { "guard:scan { rays = 2.5 }", "scan", "rays" },
    { "guard:scan { rays = 1000001 }", "scan", "rays" },
    { "guard:scan { into = 5 }", "scan", "into" },
    { "guard:scan { resolution = 1 }", "scan", "resolution" },
    { "thief:scan()", "scan", "vision" },
  },
  ["terrain and meshes"] = {
    { "world:add_terrain {}", "add_terrain", "heights" },
    { "world:add_terrain { heights = { o } }", "add_terrain", "2" },
    { "world:add_terrain { heights = { { 0 }, { 0 } } }", "add_terrain", "2" },
    { "world:add_terrain { heights = { o, o, { 0 } } }", "add_terrain", "heights", "3" },
    { "world:add_terrain { heights = { o, o, { 0, 0, 0, 0 } } }", "add_terrain", "heights", "3" },
    { "world:add_terrain { heights = { o, o, 5 } }", "add_terrain", "heights", "3" },
    { "world:add_terrain { heights = { o, o, { 0, nan } } }", "add_terrain", "heights", "NaN", "3", "2" },
    { "world:add_terrain { heights = { o, { 0, 1e13 } } }", "add_terrain", "heights" },
    { 'world:add_terrain { heights = { o, { 0, "1" } } }', "add_terrain", "heights", "number" },
    { "world:add_terrain { heights = { o, o }, cell_size = 0 }", "add_terrain", "cell_size" },
    { "world:add_terrain { heights = { o, o }, heading = 90 }", "add_terrain", "heading" },
    { "world:add_terrain { heights = math.max, rows = 2 }", "add_terrain", "columns" },
    { "world:add_terrain { heights = math.max, columns = 2, rows = 2.5 }", "add_terrain", "rows" },
    { "world:add_terrain { heights = math.max, columns = 9000, rows = 9000 }", "add_terrain", "70" },
    { "world:add_terrain { heights = function() end, columns = 2, rows = 2 }", "add_terrain", "heights" },
    { "world:add_terrain { heights = function() return nan end, columns = 2, rows = 2 }", "add_terrain", "NaN" },
    { "terrain:get(3, 1)", "get", "column" },
    { "terrain:set(1, 0, 1)", "set", "row" },
    { "terrain:set(1, 1, nan)", "set", "NaN" },
    { "terrain:set(1, 1, true)", "set", "number" },
    { "terrain.heading = 90", "heading" },
    { "terrain.height = 1", "height" },
    { "world:add_mesh { triangles = { 1, 2, 3 } }", "add_mesh", "vertices" },
    { "world:add_mesh { vertices = corners }", "add_mesh", "triangles" },
    { "world:add_mesh { vertices = { 0, 0, 0, 1 }, triangles = { 1, 1, 1 } }", "add_mesh", "vertices" },
    { "world:add_mesh { vertices = { 0, 0, 0, 1, nan, 0 }, triangles = { 1, 1, 2 } }", "vertices", "NaN", "5" },
    { "world:add_mesh { vertices = corners, triangles = { 1, 2, 3, 1 } }", "add_mesh", "triangles" },
    { "world:add_mesh { vertices = corners, triangles = { 1, 2, 3, 1, 4, 2 } }", "add_mesh", "triangles", "5", "4" },
    { "world:add_mesh { vertices = corners, triangles = { 0, 1, 2 } }", "add_mesh", "triangles" },
    { "world:add_mesh { vertices = corners, triangles = { 1, 2, 2.5 } }", "add_mesh", "triangles" },
    { "world:add_mesh { vertices = corners, triangles = { 1, 2, 3 }, height = 1 }", "add_mesh", "height" },
  },
  ["ground, placement and fog"] = {
    { "world:ground_at()", "ground_at", "point" },
    { "world:ground_at(o, 5)", "ground_at", "layers" },
    { "world:ground_at(o, nil, -1)", "ground_at", "max_rise" },
    { "world:can_place { radius = 1 }", "can_place", "position" },
    { "world:can_place { position = o }", "can_place", "size", "radius" },
    { "world:can_place { position = o, radius = 1, size = { 1, 1 } }", "can_place", "size", "radius" },
    { "world:can_place { position = o, size = { 1, -1 } }", "can_place", "size" },
    { "world:can_place { position = o, radius = -1 }", "can_place", "radius" },
    { "world:can_place { position = o, radius = 1, heading = nan }", "can_place", "heading", "NaN" },
    { "world:can_place { position = o, radius = 1, max_slope = -1 }", "can_place", "max_slope" },
    { "world:can_place { position = o, radius = 1, max_step = nan }", "can_place", "max_step", "NaN" },
    { "world:can_place { position = o, radius = 1, max_rise = nan }", "can_place", "max_rise", "NaN" },
    { "world:placement_map { rows = 1, radius = 1 }", "placement_map", "columns" },
    { "world:placement_map { columns = 1, rows = 1 }", "placement_map", "size", "radius" },
    { "world:can_place { position = o, radius = 1, margin = -1 }", "can_place", "margin" },
    { "world:can_place { position = o, radius = 1, reach = -1 }", "can_place", "reach" },
    { "world:can_place { position = o, radius = 1, ground = 5 }", "can_place", "ground" },
    { "world:can_place { position = o, radius = 1, agents = 5 }", "can_place", "agents" },
    { "world:can_place { position = o, radius = 1, ignore = foreign_box }", "can_place", "ignore" },
    { 'world:can_place { position = o, radius = 1, method = "probe" }', "can_place", "method", "probes" },
    { "world:can_place { position = o, radius = 1, max_slop = 1 }", "can_place", "did you mean 'max_slope'?" },
    { "world:fog { rows = 2 }", "fog", "columns" },
    { "world:fog { columns = 2, rows = 0 }", "fog", "rows" },
    { "world:fog { columns = 2.5, rows = 2 }", "fog", "columns" },
    { "world:fog { columns = 9000, rows = 9000 }", "fog", "70" },
    { "world:fog { columns = 2, rows = 2, cell_size = 0 }", "fog", "cell_size" },
    { "world:fog { columns = 2, rows = 2, height = nan }", "fog", "height", "NaN" },
    { "world:fog { columns = 2, rows = 2, team = true }", "fog", "team" },
    { "world:fog { columns = 2, rows = 2, team = { 'red', true } }", "fog", "team" },
    { "world:fog { columns = 2, rows = 2, observers = 3 }", "fog", "observers" },
    { "world:fog { columns = 2, rows = 2, max_rise = -1 }", "fog", "max_rise" },
    { "world:fog { columns = 2, rows = 2, min_strength = -1 }", "fog", "min_strength" },
    { "world:fog { columns = 2, rows = 2, method = 'fast' }", "fog", "method", "approximate" },
    { "world:fog { columns = 2, rows = 2, method = 'approximate', min_strength = 0 }", "fog", "min_strength", "exact" },
    { "world:fog { columns = 2, rows = 2, blocked_by = 'wall' }", "fog", "blocked_by", "approximate" },
    { "world:fog { columns = 2, rows = 2 }:at(3)", "at", "point" },
    { "world:fog { columns = 2, rows = 2 }:load(1234)", "load", "bytes", "string" },
    { "world:fog { colums = 2, rows = 2 }", "fog", "did you mean 'columns'?" },
    { "world:fog { columns = 2, rows = 3 }:get(3, 1)", "get", "column" },
    { "world:fog { columns = 3, rows = 2 }:get(1, 3)", "get", "row" },
    { "world:fog { columns = 2, rows = 2 }.update(world)", "update", "fog" },
  },
  ["removed handles"] = {
    { "foreign_terrain:remove() foreign_terrain:set(1, 1, 1)", "set", "removed" },
    { "gone_agent:view()", "view", "removed" },
    { "gone_agent:scan()", "scan", "removed" },
    { "gone_box.position = x", "position", "removed" },
    { 'gone_agent.name = "back"', "name", "removed" },
    { "gone_agent:turn_toward(x)", "turn_toward", "removed" },
    { "gone_agent:can_see(x)", "can_see", "removed" },
    { "guard.body = gone_box", "body", "removed" },
    { "world:set_poses({ guard, gone_agent }, { 1, 1, 1, 1, 2, 2, 2, 2 })", "set_poses", "removed" },
  },
}

local SETUP = [[
  local perception = ...
  local vec, nan, inf, o, x = perception.vec, 0 / 0, math.huge, { 0, 0 }, { 1, 0 }
  local world, foreign = perception.world(), perception.world()
  local box = world:add_box { position = { 0, 20 }, size = { 2, 2 } }
  local tiles = world:add_tiles { position = { 0, 30 }, cells = { ".." } }
  local terrain = world:add_terrain { position = { 0, 40 }, heights = { o, o } }
  local foreign_terrain, corners = foreign:add_terrain { heights = { o, o } }, { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
  local guard = world:add_agent { position = o, vision = { range = 10 } }
  local thief = world:add_agent { position = { 5, 0 } }
  local foreign_box, foreign_agent = foreign:add_box { size = { 1, 1 } }, foreign:add_agent { position = o }
  local gone_box = world:add_box { size = { 1, 1 } }
  local gone_agent = world:add_agent { position = o, vision = { range = 1 } }
  gone_box:remove() gone_agent:remove()
  return world, function()
]]
local MISTAKE_LINE = select(2, SETUP:gsub("\n", "")) + 1

local SHARED_FIELDS = "position heading layer enabled name removed "
local function read_all(state, handles, fields)
  for _, handle in ipairs(handles) do
    for field in (SHARED_FIELDS .. fields):gmatch("%S+") do
      state[#state + 1] = field .. " " .. tostring(handle[field])
    end
  end
end

local function snapshot(world)
  local obstacles, agents = world:obstacles(), world:agents()
  local state = { obstacles[1].size, obstacles[2]:get(1, 1), agents[1].vision.range, agents[1]:sees(agents[2]) }
  state[#state + 1] = obstacles[3]:get(1, 1)
  read_all(state, obstacles, "opacity")
  read_all(state, agents, "forward eye radius visibility team body")
  return state
end

for topic, rows in pairs(MISTAKES) do
  describe(("a mistake in %s is named, at the caller's line, and changes nothing:"):format(topic), function()
    for _, row in ipairs(rows) do
      it(row[1], function()
        local chunk = assert((rawget(_G, "loadstring") or load)(SETUP .. row[1] .. "\nend", "=game.lua"))
        local world, mistake = chunk(perception)
        local before, words = snapshot(world), {}
        for i = 2, #row do
          words[i - 1] = row[i]
        end
        assert.matches(("^game%%.lua:%d: "):format(MISTAKE_LINE), expect.error_with(words, mistake))
        assert.same(before, snapshot(world))
        world:update(0.1)
        assert.equal(1, #world:agents()[1]:visible_targets())
      end)
    end
  end)
end

describe("infinity", function()
  it("is refused for a limit, which may be left out instead", function()
    local world = perception.world()
    local guard = world:add_agent { vision = { range = math.huge } }
    local mistakes = {
      max_slope = { world.can_place, world, { position = guard, radius = 1, max_slope = math.huge } },
      max_step = { world.can_place, world, { position = guard, radius = 1, max_step = math.huge } },
      max_targets = { perception.vision, { range = 1, max_targets = math.huge } },
      budget = { world.update, world, 0.1, math.huge },
      max_degrees = { guard.turn_toward, guard, { 0, 1 }, math.huge },
    }
    for field, call in pairs(mistakes) do
      expect.error_with({ field, "leave it out for no limit", "got infinity" }, function()
        call[1](call[2], call[3], call[4])
      end)
    end
    expect.error_with({ "edge_threshold", "finite" }, function()
      world:view { origin = guard, range = 1, edge_threshold = math.huge }
    end)
  end)
end)
