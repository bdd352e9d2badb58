-- Holds views and scans against rays.
local expect = require("spec.fuzz.geometry.level").expect
local perception = require "perception"

local SHIFTS = { { 1, 0.7, 0 }, { -0.7, 1, 0 }, { -1, -0.7, 0 }, { 0.7, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }

local function draw_cone(level)
  local draws = level.draws
  local origin = draws:point()
  local aim = (draws:point() - origin) * perception.vec(1, 1, 0) -- perhaps at a corner
  return {
    origin = origin,
    heading = aim:length() > 0 and draws:chance(0.5) and perception.heading(aim) or draws:heading(),
    range = draws:size(2 * draws.span),
    fov = draws:pick { 360, 360, 180, 90, draws:real(1, 360) },
    blocked_by = level:layers(),
  }
end

local function depth_at(level, cone, heading)
  local hit =
    level.world:raycast(cone.origin, perception.direction(heading), cone.range, { blocked_by = cone.blocked_by })
  return hit and hit.distance or cone.range
end

-- How far a ray goes, or nil where that is open to rounding: if it grazes something, or starts on a surface.
local function settled_depth(level, cone, heading, margin)
  local depth, origin = depth_at(level, cone, heading), cone.origin
  -- A view takes a level face that is within rounding of the eye's height to be at that height.
  local whole = math.floor(origin.z / level.draws.unit + 0.5) * level.draws.unit
  local levelled = math.abs(whole - origin.z) < margin and perception.vec(origin.x, origin.y, whole) or origin
  for index = 0, #SHIFTS do
    cone.origin = index == 0 and levelled or origin + perception.vec(SHIFTS[index]) * margin
    local other = depth_at(level, cone, heading)
    cone.origin = origin
    if math.abs(other - depth) > 10 * margin then
      return nil
    end
  end
  return depth
end

local function check_scan(level, cone, margin)
  cone.rays = level.draws:pick { 1, 7, 36, 100 }
  local depths = level:ask("scan", function(world)
    return world:scan(cone)
  end, cone)
  for index, depth in ipairs(margin and depths or {}) do
    local heading = cone.heading + cone.fov * (0.5 - (index - 0.5) / cone.rays)
    if math.abs((depth < 0 and cone.range or depth) - depth_at(level, cone, heading)) > 20 * margin then
      local expected = settled_depth(level, cone, heading, margin)
      expect(not expected, "a scan agrees with its rays", cone, index, depth, expected)
    end
  end
end

local function check_view(level, cone, margin)
  cone.method = level.draws:pick { "exact", "exact", "exact", "rays" }
  cone.resolution = cone.method == "rays" and 0.1 or nil
  local view
  level:ask("view", function(world)
    view = world:view(cone)
    return { view:area(), view:polygon() }
  end, cone)
  for _ = 1, margin and cone.method == "exact" and 16 or 0 do
    local heading, distance = cone.heading + cone.fov * level.draws:real(-0.49, 0.49), level.draws:real(0.01, 0.99)
    local depth = settled_depth(level, cone, heading, margin + cone.range / 1000)
    local point = cone.origin + perception.direction(heading) * (distance * cone.range)
    if depth and math.abs(depth - distance * cone.range) > 20 * (margin + cone.range / 1000) then
      local is_seen = distance * cone.range < depth
      expect(view:contains(point) == is_seen, "a view holds what rays reach", cone, point, is_seen)
    end
  end
end

return function(level)
  for _ = 1, 3 do
    check_scan(level, draw_cone(level), level:margin())
    check_view(level, draw_cone(level), level:margin())
  end
end
