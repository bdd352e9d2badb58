-- A square footprint on the hills, judged by brute force and without the module.
local geometry = require "bench.lib.geometry"
local ground = require "bench.lib.ground"

local footprint = {}

-- A cell's two triangles, as offsets from its first corner.
local HALVES = { { { 0, 0 }, { 1, 0 }, { 1, 1 } }, { { 0, 0 }, { 1, 1 }, { 0, 1 } } }

-- The part of a convex polygon where `depth` is not negative.
local function clip(polygon, depth)
  local kept = {}
  for index, a in ipairs(polygon) do
    local b = polygon[index % #polygon + 1]
    local depth_a, depth_b = depth(a), depth(b)
    if depth_a >= 0 then
      kept[#kept + 1] = a
    end
    if depth_a * depth_b < 0 then
      local share = depth_a / (depth_a - depth_b)
      kept[#kept + 1] = { a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2]) }
    end
  end
  return kept
end

local function part_under(site, side, half, x, y)
  local polygon = {}
  for index, offset in ipairs(half) do
    polygon[index] = { x + offset[1], y + offset[2] }
  end
  for quarter = 0, 3 do
    local angle = math.rad(site[3] + 90 * quarter)
    local out_x, out_y = math.cos(angle), math.sin(angle)
    polygon = clip(polygon, function(point)
      return side / 2 - (point[1] - site[1]) * out_x - (point[2] - site[2]) * out_y
    end)
  end
  return polygon
end

---@param hills bench.Hills
---@param site number[] {x, y, heading}
---@param side number
---@return number slope the steepest under the footprint
---@return number step
function footprint.judge(hills, site, side)
  local reach, rise, lowest, highest = side / math.sqrt(2), 0, math.huge, -math.huge
  for y = math.floor(site[2] - reach), math.floor(site[2] + reach) do
    for x = math.floor(site[1] - reach), math.floor(site[1] + reach) do
      for index, half in ipairs(HALVES) do
        local _, rise_x, rise_y = ground.plane_at(hills, x + 0.5, y + index / 3)
        for _, corner in ipairs(part_under(site, side, half, x, y)) do
          local height = ground.plane_at(hills, corner[1], corner[2])
          lowest, highest = math.min(lowest, height), math.max(highest, height)
          rise = math.max(rise, math.sqrt(rise_x ^ 2 + rise_y ^ 2))
        end
      end
    end
  end
  return math.deg(math.atan(rise)), highest - lowest
end

local function is_nearly_whole(number)
  return math.abs(number - math.floor(number + 0.5)) <= geometry.GRAZE
end

---Whether floats may put one of the eight probes on the wrong triangle.
---@param site number[] {x, y, heading}
---@param side number
---@return boolean
function footprint.probes_an_edge(site, side)
  for eighth = 0, 7 do
    local angle, reach = math.rad(site[3] + 45 * eighth), side / 2 * math.sqrt(1 + eighth % 2)
    local x, y = site[1] + reach * math.cos(angle), site[2] + reach * math.sin(angle)
    if is_nearly_whole(x) or is_nearly_whole(y) or is_nearly_whole(x - y) then
      return true
    end
  end
  return false
end

return footprint
