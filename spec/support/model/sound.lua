-- The cheapest path of a sound, by a plain search: every side of every corner is tried from every other.
local model = require "spec.support.model.scene"
local senses = require "spec.support.model.senses"
local shapes = require "spec.support.model.shapes"
local space = require "spec.support.space"

local sound = {}

local atan2 = math.atan2 or math.atan -- luacheck: ignore 143

local function distance(a, b)
  return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
end

-- The sorted angles at which edges leave a corner. There are none where one layer runs straight on.
local function angles_at(corner, edges)
  local angles, layer, is_straight = {}, nil, true
  for _, edge in ipairs(edges) do
    local ax, ay, bx, by = edge[1] - corner[1], edge[2] - corner[2], edge[3] - corner[1], edge[4] - corner[2]
    if math.abs(ax * by - ay * bx) < 1e-9 and ax * bx + ay * by < 1e-9 then
      angles[#angles + 1] = ax * ax + ay * ay > 1e-18 and atan2(ay, ax) or nil
      angles[#angles + 1] = bx * bx + by * by > 1e-18 and atan2(by, bx) or nil
      is_straight, layer = is_straight and (layer or edge.layer) == edge.layer, edge.layer
    end
  end
  table.sort(angles)
  for _, angle in ipairs(angles) do
    is_straight = is_straight and math.abs(math.sin(angle - angles[1])) < 1e-12
  end
  return is_straight and angles[1] and math.abs(angles[#angles] - angles[1] - math.pi) < 1e-12 and {} or angles
end

-- A list of { corner, point }: a point lies `step` from its corner, and each wedge between edges has one for every
-- third of a turn that it spans. The ends of an edge are corners unless it `has_no_corners`.
function sound.bends(edges, level, step)
  local bends, done = {}, {}
  for _, edge in ipairs(edges) do
    for at = 1, edge.has_no_corners and 0 or 3, 2 do
      local corner, key = { edge[at], edge[at + 1], level }, ("%.9f %.9f"):format(edge[at] + 0, edge[at + 1] + 0)
      local angles = done[key] and {} or angles_at(corner, edges)
      done[key] = true
      for i, from in ipairs(angles) do
        local width = (angles[i + 1] or angles[1] + 2 * math.pi) - from
        local count = width > 1e-7 and math.ceil(width / 2.1) or 0
        for part = 1, count do
          local angle = from + width * (part - 0.47) / count -- off centre, so that no leg runs through a third corner
          local point = { corner[1] + step * math.cos(angle), corner[2] + step * math.sin(angle), level }
          bends[#bends + 1] = { corner = corner, point = point }
        end
      end
    end
  end
  return bends
end

local function is_beaten(routes, length, share)
  for _, route in ipairs(routes) do
    if route.length <= length + 1e-11 and route.share >= share * (1 - 1e-11) then
      return true
    end
  end
  return false
end

-- Returns a function that gives the least cost to an ear, or nil if that is above `reach`. `share_of(a, b)` is the
-- muffle of a straight leg, and `share_at(a)` that of the solids around a point, which two legs there have in common.
function sound.search(origin, bends, reach, share_of, share_at)
  local start = { corner = origin, point = origin }
  local routes, open, closed = {}, { { bend = start, length = 0, share = 1, inside = 1 } }, {}
  local function share_onward(route, point)
    return route.share * math.min(share_of(route.bend.point, point) / route.inside, 1)
  end
  while #open > 0 do
    local nearest = 1
    for i, route in ipairs(open) do
      nearest = route.length / route.share < open[nearest].length / open[nearest].share and i or nearest
    end
    local from = table.remove(open, nearest)
    closed[#closed + 1] = from
    for _, bend in ipairs(bends) do
      routes[bend] = routes[bend] or {}
      local length = from.length + distance(from.bend.corner, bend.corner)
      if length <= reach * from.share and not is_beaten(routes[bend], length, from.share) then
        local share = share_onward(from, bend.point)
        if share > 0 and length <= reach * share and not is_beaten(routes[bend], length, share) then
          open[#open + 1] = { bend = bend, length = length, share = share, inside = share_at(bend.point) }
          table.insert(routes[bend], open[#open])
        end
      end
    end
  end
  return function(ear)
    local least = math.huge
    for _, route in ipairs(closed) do
      local length = route.length + distance(route.bend.corner, ear)
      local share = length / route.share < least and share_onward(route, ear) or 0
      least = share > 0 and math.min(least, length / share) or least
    end
    return least <= reach and least or nil
  end
end

local function edges_in(scene, hearing, level)
  local edges = {}
  for _, obstacle in ipairs(scene.obstacles) do
    local is_around = model.has(hearing.around, obstacle.layer)
    local counts = obstacle.enabled and (is_around or hearing.muffle[obstacle.layer])
    for _, edge in ipairs(counts and shapes.outline(obstacle, level - obstacle.position[3]) or {}) do
      local a = space.add(obstacle.position, space.turn(scene.axes, { edge[1], edge[2], 0 }, obstacle.heading))
      local b = space.add(obstacle.position, space.turn(scene.axes, { edge[3], edge[4], 0 }, obstacle.heading))
      edges[#edges + 1] = { a[1], a[2], b[1], b[2], layer = obstacle.layer, has_no_corners = not is_around }
      edges[#edges].obstacle = obstacle
    end
  end
  return edges
end

local function nearest_on(edges, place)
  local nearest
  for _, edge in ipairs(edges) do
    local dx, dy = edge[3] - edge[1], edge[4] - edge[2]
    local along = ((place[1] - edge[1]) * dx + (place[2] - edge[2]) * dy) / math.max(dx * dx + dy * dy, 1e-300)
    along = math.max(0, math.min(along, 1))
    local point = { edge[1] + along * dx, edge[2] + along * dy, place[3] }
    nearest = nearest and distance(nearest, place) <= distance(point, place) and nearest or point
  end
  return nearest
end

-- The wall that `min_gap` puts between a corner of `own` and another obstacle, or nil.
local function join(scene, hearing, own, corner, other, other_edges)
  local point = nearest_on(other_edges, corner)
  local gap = point and distance(point, corner) or 0
  local local_corner = space.turn(scene.axes, space.subtract(corner, other.position), -other.heading)
  if gap < 1e-9 or gap > hearing.min_gap or shapes.contains(other, local_corner) then
    return nil
  end
  local thinner = (hearing.muffle[other.layer] or 0) > (hearing.muffle[own.layer] or 0) and other or own
  local points = { corner[1], corner[2], point[1], point[2] }
  return { kind = "wall", points = points, position = { 0, 0, 0 }, heading = 0, enabled = true, layer = thinner.layer }
end

-- A copy of the scene, with a wall for each join. A circle's polygon would count as corners, so it must have none.
local function with_joins(scene, hearing, level)
  local obstacles, outlines = {}, {}
  for index, obstacle in ipairs(scene.obstacles) do
    obstacles[index], outlines[obstacle] = obstacle, {}
  end
  local edges = edges_in(scene, hearing, level)
  for _, edge in ipairs(edges) do
    table.insert(edge.has_no_corners and {} or outlines[edge.obstacle], edge)
  end
  for _, own in ipairs(scene.obstacles) do
    local last
    for _, bend in ipairs(sound.bends(outlines[own], level, 0)) do
      for _, other in ipairs(bend.corner ~= last and scene.obstacles or {}) do
        obstacles[#obstacles + 1] = other ~= own and join(scene, hearing, own, bend.corner, other, outlines[other])
          or nil
      end
      last = bend.corner
    end
  end
  return { axes = scene.axes, obstacles = obstacles }
end

-- As `sound.search`, in a model's scene, for ears at the height `level`.
function sound.costs(scene, hearing, origin, level, reach)
  scene = (hearing.min_gap or 0) > 0 and with_joins(scene, hearing, level) or scene
  local function share_of(a, b)
    return senses.muffled_share(scene, hearing, a, b)
  end
  local function share_at(point)
    return share_of(point, space.add(point, { 1e-8, 1e-8, 0 }))
  end
  return sound.search(origin, sound.bends(edges_in(scene, hearing, level), level, 1e-5), reach, share_of, share_at)
end

return sound
