-- The model and the random scenes write a place as { ground 1, ground 2, up }, whatever the world's axes.
local space = {}

space.AXES = { "screen", "z-up", "y-up", "unity" }

local function y_is_up(axes)
  return axes == "y-up" or axes == "unity"
end

function space.to_world(axes, place)
  if y_is_up(axes) then
    return { place[1], place[3], place[2] }
  end
  return { place[1], place[2], place[3] }
end

function space.from_world(axes, vector)
  return space.to_world(axes, { vector:unpack() })
end

function space.add(a, b)
  return { a[1] + b[1], a[2] + b[2], a[3] + b[3] }
end

function space.subtract(a, b)
  return { a[1] - b[1], a[2] - b[2], a[3] - b[3] }
end

function space.scale(a, factor)
  return { a[1] * factor, a[2] * factor, a[3] * factor }
end

function space.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

function space.length(a)
  return math.sqrt(space.dot(a, a))
end

local atan2 = rawget(math, "atan2") or math.atan

function space.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

-- In degrees, 0 to 180.
function space.angle(a, b)
  return math.deg(atan2(space.length(space.cross(a, b)), space.dot(a, b)))
end

-- Turns about the up axis as a growing heading does. Exact at multiples of 90.
function space.turn(axes, a, degrees)
  local radians = math.rad(y_is_up(axes) and -degrees or degrees)
  local cos, sin = math.cos(radians), math.sin(radians)
  if degrees % 90 == 0 then
    cos, sin = math.floor(cos + 0.5), math.floor(sin + 0.5)
  end
  return { a[1] * cos - a[2] * sin, a[1] * sin + a[2] * cos, a[3] }
end

function space.forward(axes, heading)
  return space.turn(axes, y_is_up(axes) and { 0, 1, 0 } or { 1, 0, 0 }, heading)
end

-- 1 where a growing heading turns to the right, -1 where it turns to the left.
function space.rightward(axes)
  return (axes == "screen" or axes == "unity") and 1 or -1
end

-- The level direction that lies `bearing` degrees to the right of a heading.
function space.toward(axes, heading, bearing)
  return space.forward(axes, heading + space.rightward(axes) * bearing)
end

-- Of a level offset, in degrees to the right of a heading: -180 to 180.
function space.bearing(axes, heading, offset)
  local right, ahead = space.toward(axes, heading, 90), space.forward(axes, heading)
  return math.deg(atan2(space.dot(offset, right), space.dot(offset, ahead)))
end

return space
