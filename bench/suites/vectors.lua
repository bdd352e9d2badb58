-- Steering with perception.vec, and with the vector that a Lua programmer would write.
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"

-- A step makes several times the heap in garbage, so that every step pays for collections.
local MOVERS, PASSES, STEPS = 100, 400, 4
local OPERATIONS = 8
local SPEED, SECONDS = 120, 1 / 60
-- Normalizing by a division or by a reciprocal rounds differently.
local TOLERANCE = 1e-9
local OURS, PEER = "vec", "a table with metamethods"

local setmetatable, sqrt = setmetatable, math.sqrt

-- Neither class checks a type, and each scales only by a number on the right.
local function class_with_fields()
  local class, methods = {}, {}
  class.__index = methods
  function class.__add(a, b)
    return setmetatable({ x = a.x + b.x, y = a.y + b.y, z = a.z + b.z }, class)
  end
  function class.__sub(a, b)
    return setmetatable({ x = a.x - b.x, y = a.y - b.y, z = a.z - b.z }, class)
  end
  function class.__mul(a, scale)
    return setmetatable({ x = a.x * scale, y = a.y * scale, z = a.z * scale }, class)
  end
  function methods.dot(a, b)
    return a.x * b.x + a.y * b.y + a.z * b.z
  end
  function methods.length(a)
    local x, y, z = a.x, a.y, a.z
    return sqrt(x * x + y * y + z * z)
  end
  function methods.normalized(a)
    local x, y, z = a.x, a.y, a.z
    local length = sqrt(x * x + y * y + z * z)
    local scale = length > 0 and 1 / length or 0
    return setmetatable({ x = x * scale, y = y * scale, z = z * scale }, class)
  end
  return function(x, y, z)
    return setmetatable({ x = x, y = y, z = z }, class)
  end
end

local function class_with_indices()
  local class, methods = {}, {}
  class.__index = methods
  function class.__add(a, b)
    return setmetatable({ a[1] + b[1], a[2] + b[2], a[3] + b[3] }, class)
  end
  function class.__sub(a, b)
    return setmetatable({ a[1] - b[1], a[2] - b[2], a[3] - b[3] }, class)
  end
  function class.__mul(a, scale)
    return setmetatable({ a[1] * scale, a[2] * scale, a[3] * scale }, class)
  end
  function methods.dot(a, b)
    return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
  end
  function methods.length(a)
    local x, y, z = a[1], a[2], a[3]
    return sqrt(x * x + y * y + z * z)
  end
  function methods.normalized(a)
    local x, y, z = a[1], a[2], a[3]
    local length = sqrt(x * x + y * y + z * z)
    local scale = length > 0 and 1 / length or 0
    return setmetatable({ x * scale, y * scale, z * scale }, class)
  end
  return function(x, y, z)
    return setmetatable({ x, y, z }, class)
  end
end

-- Each mover takes one stride, in OPERATIONS operations. Its sum depends on all of them.
local function steer(positions, goals, winds, sums)
  for index = 1, MOVERS do
    local position, wind = positions[index], winds[index]
    local offset = goals[index] - position
    local direction = offset:normalized()
    positions[index] = position + (direction * SPEED + wind) * SECONDS
    sums[index] = sums[index] + offset:length() + direction:dot(wind)
  end
end

local function side(name, form, new, collector)
  local function start()
    local random, positions, goals, winds, sums = new_random(), {}, {}, {}, {}
    local function any(reach)
      return new(random(-reach, reach), random(-reach, reach), random(-reach, reach))
    end
    for index = 1, MOVERS do
      positions[index], goals[index], winds[index], sums[index] = any(1000), any(100000), any(10), 0
    end
    local function step()
      local usual_collector = collectgarbage(collector) --[[@as "incremental"|"generational"]]
      local began = harness.now()
      for _ = 1, PASSES do
        steer(positions, goals, winds, sums)
      end
      local nanoseconds = harness.now() - began
      collectgarbage(usual_collector)
      return nanoseconds
    end
    return step, function()
      return sums
    end
  end
  return { name = name, form = form, tolerance = TOLERANCE, start = start }
end

local function contest(collector)
  return {
    work = ("vector arithmetic, %s collector"):format(collector),
    title = ("2 adds, 2 scales, a sub, a dot, a length and a normalized, with the %s collector"):format(collector),
    unit = "nanoseconds an operation",
    nanoseconds_per_unit = MOVERS * PASSES * OPERATIONS,
    rounds = 7,
    steps = STEPS,
    check_every = STEPS,
    numeric = true,
    sides = {
      side(OURS, nil, perception.vec, collector),
      side(PEER, "x, y and z", class_with_fields(), collector),
      side(PEER, "1, 2 and 3", class_with_indices(), collector),
    },
    ratios = { { ours = OURS, peer = PEER, at_least = 1.5, aim = 2 } },
  }
end

---@type bench.Suite
return {
  -- An embedded Lua 5.4 starts with the first collector, and the `lua` program with the second.
  contests = function()
    return { contest("incremental"), contest("generational") }
  end,
}
