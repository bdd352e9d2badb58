-- The approximate method of fog over bare ground, one cell at a time and in doubles.
local approximate_fog = {}

local function sign(value)
  return value < 0 and -1 or 1
end

-- `ground(x, y)` is the height of the cell at that offset from the observer's, above its eye. Returns a function that
-- gives by how much the point `height` above such a cell clears the horizon; it is negative for a hidden one.
function approximate_fog.clearances(ground, height)
  local known, passed_on = {}, nil
  local function horizon(x, y)
    local ring, place = math.max(math.abs(x), math.abs(y)), math.min(math.abs(x), math.abs(y))
    if ring <= 1 then
      return -1e30
    end
    local slanted = place > 0 and passed_on(x - sign(x), y - sign(y)) or 0
    local straight = 0
    if place < ring then
      straight = math.abs(x) == ring and passed_on(x - sign(x), y) or passed_on(x, y - sign(y))
    end
    return (slanted * place + straight * (ring - place)) / ring
  end
  function passed_on(x, y)
    local key = x * 4096 + y
    known[key] = known[key] or math.max(horizon(x, y), ground(x, y) / math.max(math.abs(x), math.abs(y)))
    return known[key]
  end
  return function(x, y)
    return ground(x, y) + height - horizon(x, y) * math.max(math.abs(x), math.abs(y), 1)
  end
end

return approximate_fog
