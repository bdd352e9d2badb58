-- Plain geometry on a polygon given as flat ground coordinates.
local outline = {}

function outline.corners(polygon)
  local corners = {}
  for i = 1, #polygon, 2 do
    corners[#corners + 1] = { polygon[i], polygon[i + 1], 0 }
  end
  return corners
end

-- Calls visit(ax, ay, bx, by) for each edge, in coordinates relative to the place.
function outline.each_edge(polygon, place, visit)
  local x, y, count = place[1], place[2], #polygon
  for i = 1, count, 2 do
    local following = (i + 1) % count + 1
    visit(polygon[i] - x, polygon[i + 1] - y, polygon[following] - x, polygon[following + 1] - y)
  end
end

function outline.area(polygon)
  local twice = 0
  outline.each_edge(polygon, polygon, function(ax, ay, bx, by)
    twice = twice + ax * by - ay * bx
  end)
  return math.abs(twice) / 2
end

-- To the nearest edge; infinite for an empty polygon.
function outline.distance(polygon, place)
  local least = math.huge
  outline.each_edge(polygon, place, function(ax, ay, bx, by)
    local dx, dy = bx - ax, by - ay
    local square = dx * dx + dy * dy
    local t = square > 0 and math.max(0, math.min(1, -(ax * dx + ay * dy) / square)) or 0
    least = math.min(least, (ax + t * dx) ^ 2 + (ay + t * dy) ^ 2)
  end)
  return math.sqrt(least)
end

-- The even-odd rule, for a place off the outline.
function outline.surrounds(polygon, place)
  local inside = false
  outline.each_edge(polygon, place, function(ax, ay, bx, by)
    if (ay > 0) ~= (by > 0) and (ax * by > ay * bx) == (by > ay) then
      inside = not inside
    end
  end)
  return inside
end

function outline.has_corner(polygon, place, tolerance)
  for i = 1, #polygon, 2 do
    if math.abs(polygon[i] - place[1]) <= tolerance and math.abs(polygon[i + 1] - place[2]) <= tolerance then
      return true
    end
  end
  return false
end

return outline
