-- Turns a fuzzer's bytes into choices, numbers and points. When the bytes run out, a generator seeded by them goes on.
local Random = require "spec.support.random"
local vec = require("perception").vec

local Draws = setmetatable({}, Random)
Draws.__index = Draws

local ORIGINS = { 0, 0, 0, 0, -20, 65000, 2 ^ 24, -1e9, 4e11 }
local UNITS = { 1, 1, 1, 1, 0.1, 1.2, 2 ^ -10, 32, 1000, 1e-3, 1e-8, 1e8 }
local SPANS = { 4, 12, 40, 40, 300 }
local STRAYS = { 1e-320, 1e-300, 1e-40, 1e-15, 65536, 1e7, 4e11 }

-- A level is `span` units across and starts at `origin`.
function Draws.new(bytes)
  local seed = 0
  for i = 1, math.min(#bytes, 4) do
    seed = seed * 256 + bytes:byte(i)
  end
  local draws = setmetatable({ bytes = bytes, used = 4, rest = Random.new(seed), points = {} }, Draws)
  draws.origin, draws.unit, draws.span = draws:pick(ORIGINS), draws:pick(UNITS), draws:pick(SPANS)
  draws.roughness, draws.stray_chance = draws:pick { 0, 0.2, 1 }, draws:pick { 0, 0, 0, 0.01 }
  draws.is_flat, draws.freshness = draws:chance(0.4), draws:pick { 0.9, 0.6, 0.3 }
  return draws
end

-- The generator is mixed in, so that a run of equal bytes still makes a varied level.
function Draws:real(low, high)
  self.used = self.used + 1
  return low + (high - low) * ((self.rest:real(0, 1) + (self.bytes:byte(self.used) or 0) / 256) % 1)
end

-- From `low` to `high` units: often whole, so that things touch and line up.
function Draws:units(low, high)
  return self.unit * (self:chance(self.roughness) and self:real(low, high) or self:whole(low, high))
end

function Draws:size(most)
  return self:chance(self.stray_chance) and self:pick(STRAYS) or self:units(1, most)
end

function Draws:heading()
  return self:chance(self.roughness) and self:real(-360, 360) or self:pick { 0, 0, 0, 90, 180, 270, 45, 30, 1e-9 }
end

-- Off by anything from one rounding of a double to many of a float.
function Draws:nudged(number)
  return number + self:pick { -1, 0, 1 } * math.max(math.abs(number), self.unit) * 2 ^ -self:whole(14, 53)
end

function Draws:coordinate()
  if self:chance(self.stray_chance) then
    return self:pick(STRAYS) * self:pick { -1, 1 }
  end
  return self.origin + self:units(0, self.span)
end

-- Later points come back to this one, or very near it.
function Draws:remember(point)
  if math.max(math.abs(point.x), math.abs(point.y), math.abs(point.z)) < 9e11 then
    self.points[#self.points + 1] = point
  end
  return point
end

function Draws:near(point)
  if self:chance(0.5) then
    return point
  end
  return vec(self:nudged(point.x), self:nudged(point.y), self.is_flat and point.z or self:nudged(point.z))
end

function Draws:point()
  if not self.points[1] or self:chance(self.freshness) then
    return self:remember(vec(self:coordinate(), self:coordinate(), self.is_flat and 0 or self:units(-1, 6)))
  end
  return self:near(self:pick(self.points))
end

-- A point that is all but in line with another: along an axis or a diagonal, as the edges of grids are.
function Draws:in_line_with(point)
  local way = self:pick { vec(1, 0), vec(0, 1), vec(1, 1), vec(1, -1), vec(0, 0, 1), vec(1, 0, 1), vec(0, 1, 1) }
  local other = point + way * self:units(-self.span, self.span) / 2
  return vec(self:nudged(other.x), self:nudged(other.y), other.z)
end

-- A list of what `make(index)` returns.
function Draws.list(count, make)
  local list = {}
  for index = 1, count do
    list[index] = make(index)
  end
  return list
end

return Draws
